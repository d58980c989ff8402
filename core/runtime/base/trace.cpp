#include "runtime/base/trace.hpp"

#include <cstdio>
#include <filesystem>
#include <mutex>
#include <optional>

#include "runtime/base/internals.hpp"
#include "runtime/base/shutdown.hpp"
#include "runtime/base/trace_report.hpp"
#include "support/environment.hpp"
#include "support/os/files.hpp"
#include "support/os/fork.hpp"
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
  return std::filesystem::absolute(pattern);
}

class Recording {
 public:
  Recording(const std::optional<std::string>& file, bool profiles) {
    if (file) {
      path_ = trace_path(*file);
      trace_.emplace(os::process_id());
    }
    if (profiles) profile_.emplace();
  }

  int add_queue(std::string_view device) {
    const std::lock_guard lock{mutex_};
    return add_track(formatted("queue {} on {}", ++queues_, device));
  }

  int add_thread() {
    const std::lock_guard lock{mutex_};
    return add_track(formatted("host thread {}", tracks_ - queues_ + 1));
  }

  void add(const Span& span) {
    const std::lock_guard lock{mutex_};
    if (trace_) trace_->add(span);
    if (profile_) profile_->add(span);
  }

  void add_remark(std::string_view kernel, std::string_view remark) {
    const std::lock_guard lock{mutex_};
    if (trace_) trace_->add_remark(kernel, remark, TraceClock::now().time_since_epoch());
    if (profile_) profile_->add_remark(kernel, remark);
  }

  void finish() {
    const std::lock_guard lock{mutex_};
    if (profile_) std::fputs(profile_->text().c_str(), stderr);
    if (trace_) os::replace_file(path_, {trace_->text()});
  }

 private:
  int add_track(const std::string& name) {
    ++tracks_;
    if (trace_) trace_->name_track(tracks_, name);
    return tracks_;
  }

  std::mutex mutex_;
  std::string path_;
  std::optional<ChromeTrace> trace_;
  std::optional<Profile> profile_;
  int tracks_ = 0;
  int queues_ = 0;
};

/// Null if there is none, or it is a parent process's. It is never destroyed, as queues may outlive
/// `main`.
Recording* recording() {
  static const os::Birthplace birthplace;
  static Recording* const instance = []() -> Recording* {
    const auto file = environment("KOINE_TRACE");
    const bool profiles = is_switched_on("KOINE_PROFILE", false);
    return file || profiles ? new Recording{file, profiles} : nullptr;
  }();
  return birthplace.is_inherited() ? nullptr : instance;
}

}  // namespace

HostSpan::HostSpan(const char* category, std::string_view name, std::uint64_t bytes)
    : category_{category}, bytes_{bytes} {
  if (recording() == nullptr) return;
  prepare_for_shutdown();
  name_ = name;
  start_ = TraceClock::now();
}

HostSpan::~HostSpan() {
  if (recording() == nullptr) return;
  ignoring_failure([this] {
    thread_local const int track = recording()->add_thread();
    recording()->add(
        {track, category_, name_, start_.time_since_epoch(), TraceClock::now() - start_, bytes_});
  });
}

bool is_recording() { return recording() != nullptr; }

int add_queue_track(std::string_view device) { return recording()->add_queue(device); }

void add(const Span& span) { recording()->add(span); }

void add_remark(std::string_view kernel, std::string_view remark) {
  if (recording() != nullptr) recording()->add_remark(kernel, remark);
}

void finish() noexcept {
  try {
    if (recording() != nullptr) recording()->finish();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "koine: the trace is lost: %s\n", error.what());
  }
}

}  // namespace koine::detail::trace
