#include "runtime/base/trace.hpp"

#include <atomic>
#include <cstdio>
#include <filesystem>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/base/internals.hpp"
#include "runtime/base/shutdown.hpp"
#include "runtime/base/trace_report.hpp"
#include "support/environment.hpp"
#include "support/os/files.hpp"
#include "support/os/fork.hpp"
#include "support/os/paths.hpp"
#include "support/os/thread.hpp"
#include "support/switches.hpp"

namespace koine::detail::trace {
namespace {

using TraceClock = std::chrono::steady_clock;

/// Absolute, since the program may change its folder before it ends.
std::string trace_path(std::string pattern) {
  if (const std::size_t at = pattern.rfind("%p"); at != std::string::npos) {
    pattern.replace(at, 2, std::to_string(os::process_id()));
  }
  return os::text_of(std::filesystem::absolute(os::path_of(pattern)));
}

/// Where spans go. Either part may be left out.
struct Report {
  std::optional<ChromeTrace> trace;
  std::optional<Profile> profile;
};

class Recording {
 public:
  Recording() {
    if (const auto file = environment("KOINE_TRACE")) {
      path_ = trace_path(*file);
      whole_.trace.emplace(os::process_id());
    }
    if (is_switched_on("KOINE_PROFILE", false)) whole_.profile.emplace();
    is_on_ = whole_.trace || whole_.profile;
  }

  /// A child of `fork` leaves its parent's recording alone.
  bool is_on() const { return is_on_.load(std::memory_order_relaxed) && is_own(); }
  bool is_own() const { return !birthplace_.is_inherited(); }

  int add_queue(std::string_view device) {
    const std::lock_guard lock{mutex_};
    return add_track(formatted("queue {} on {}", ++queues_, device));
  }

  int add_thread() {
    const std::lock_guard lock{mutex_};
    return add_track(formatted("host thread {}", tracks_.size() - queues_ + 1));
  }

  void add(const Span& span) {
    const std::lock_guard lock{mutex_};
    for (Report* report : {&whole_, &excerpt_}) {
      if (report->trace) report->trace->add(span);
      if (report->profile) report->profile->add(span);
    }
  }

  void add_remark(std::string_view kernel, std::string_view remark) {
    const auto now = TraceClock::now().time_since_epoch();
    const std::lock_guard lock{mutex_};
    for (Report* report : {&whole_, &excerpt_}) {
      if (report->trace) report->trace->add_remark(kernel, remark, now);
      if (report->profile) report->profile->add_remark(kernel, remark);
    }
  }

  void start_excerpt() {
    if (!is_own())
      fail(Code::unsupported, "a child of fork cannot trace once its parent has built");
    const std::lock_guard lock{mutex_};
    if (excerpt_.trace) fail(Code::invalid_argument, "a trace is under way already: stop it first");
    excerpt_ = {ChromeTrace{os::process_id()}, Profile{}};
    int track = 0;
    for (const std::string& name : tracks_) excerpt_.trace->name_track(++track, name);
    is_on_ = true;
  }

  Trace end_excerpt() {
    constexpr const char* absent = "no trace is under way: start one first";
    if (!is_own()) throw Error{Code::invalid_argument, absent};
    const std::lock_guard lock{mutex_};
    const Report report = std::exchange(excerpt_, {});
    if (!report.trace) throw Error{Code::invalid_argument, absent};
    is_on_ = whole_.trace || whole_.profile;
    return {report.trace->text(), report.profile->text()};
  }

  void finish() {
    const std::lock_guard lock{mutex_};
    if (whole_.profile) std::fputs(whole_.profile->text().c_str(), stderr);
    if (whole_.trace) os::replace_file(path_, {whole_.trace->text()});
  }

 private:
  int add_track(std::string name) {
    tracks_.push_back(std::move(name));
    const auto track = static_cast<int>(tracks_.size());
    for (Report* report : {&whole_, &excerpt_}) {
      if (report->trace) report->trace->name_track(track, tracks_.back());
    }
    return track;
  }

  os::Birthplace birthplace_;
  std::atomic<bool> is_on_ = false;
  std::mutex mutex_;
  std::string path_;
  Report whole_;  ///< What the environment asks for.
  Report excerpt_;
  std::vector<std::string> tracks_;  ///< Their names, from number 1 on.
  std::size_t queues_ = 0;
};

/// It is never destroyed, as queues may outlive `main`.
Recording& recording() {
  static auto& instance = *new Recording;
  return instance;
}

}  // namespace

HostSpan::HostSpan(const char* category, std::string_view name, std::uint64_t bytes)
    : category_{category}, bytes_{bytes} {
  if (!is_recording()) return;
  prepare_for_shutdown();
  name_ = name;
  start_ = TraceClock::now();
}

HostSpan::~HostSpan() {
  if (!start_ || !is_recording()) return;
  ignoring_failure([this] {
    thread_local const int track = recording().add_thread();
    add({track, category_, name_, start_->time_since_epoch(), TraceClock::now() - *start_, bytes_});
  });
}

bool is_recording() { return recording().is_on(); }

int add_queue_track(std::string_view device) { return recording().add_queue(device); }

void add(const Span& span) { recording().add(span); }

void add_remark(std::string_view kernel, std::string_view remark) {
  if (is_recording()) recording().add_remark(kernel, remark);
}

void start_excerpt() { recording().start_excerpt(); }

Trace end_excerpt() { return recording().end_excerpt(); }

void finish() noexcept {
  try {
    if (is_recording()) recording().finish();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "koine: the trace is lost: %s\n", error.what());
  }
}

}  // namespace koine::detail::trace
