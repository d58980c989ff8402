#include "runtime/base/checks.hpp"

#include <atomic>
#include <cstdio>
#include <mutex>
#include <optional>
#include <ranges>
#include <set>
#include <system_error>

#include "runtime/base/internals.hpp"
#include "runtime/base/race_report.hpp"
#include "support/environment.hpp"
#include "support/os/exec.hpp"
#include "support/os/exit.hpp"
#include "support/os/scratch_file.hpp"
#include "support/text.hpp"

namespace koine {
namespace detail {
namespace {

std::vector<std::string> words_of_check_variable() {
  std::vector<std::string> words;
  const std::string list = lower_case(environment("KOINE_CHECK").value_or(""));
  for (const auto part : std::views::split(list, ',')) {
    const std::string_view word = trimmed({part.begin(), part.end()});
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

struct RaceChecker {
  std::mutex turn;
  std::optional<os::ScratchFile> log;
  RaceHistory history;
  std::mutex remarks_mutex;
  std::set<std::string> remarks;
};

RaceChecker& race_checker() {
  static auto& checker = *new RaceChecker;
  return checker;
}

std::atomic<std::uint64_t> race_count = 0;

}  // namespace

std::vector<std::string> checks_from_environment() {
  std::vector<std::string> words = words_of_check_variable();
  for (const std::string& word : words) {
    if (word == "bounds" || word == "races") continue;
    fail(Code::invalid_options,
         "KOINE_CHECK is '{}', but can only be 'bounds', 'races' or 'bounds,races'",
         joined(words, ","));
  }
  return words;
}

void prepare_race_checker() {
  try {
    // Oclgrind takes its settings in no other way.
    const std::pair<const char*, std::string> settings[]{
        {"OCLGRIND_DATA_RACES", "1"},
        // It cannot interpret all that its optimiser and inliner make, and they would lose lines.
        // The last word keeps it from counting warnings aloud.
        {"OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -Dalways_inline= -fno-caret-diagnostics"},
        {"OCLGRIND_MAX_ERRORS", "200000"},
        {"OCLGRIND_LOCAL_MEM_SIZE", std::to_string(256 << 10)},
        {"OCLGRIND_GLOBAL_MEM_SIZE", std::to_string(1 << 30)},
        {"OCLGRIND_LOG", race_checker().log.emplace().path()},
        {"OCLGRIND_QUICK", ""},
    };
    for (const auto& [name, value] : settings) os::set_environment(name, value);
  } catch (const std::system_error& error) {
    throw Error{Code::file, error.what()};
  }
}

void watch_for_races(const std::string& kernel, const std::function<void()>& work) {
  RaceChecker& checker = race_checker();
  const std::lock_guard lock{checker.turn};
  work();
  if (!checker.log) return;
  const std::string errors =
      explain_oclgrind_log(checker.log->read_more(), kernel, checker.history);
  if (errors.empty()) return;
  race_count = checker.history.errors.size();
  os::fail_at_exit();
  std::fwrite(errors.data(), 1, errors.size(), stderr);
}

void remark_on_races(const std::string& remark) {
  RaceChecker& checker = race_checker();
  const std::lock_guard lock{checker.remarks_mutex};
  if (checker.remarks.insert(remark).second) std::fprintf(stderr, "koine: %s\n", remark.c_str());
}

}  // namespace detail

bool is_checking_races() {
  static const bool is_on = std::ranges::count(detail::words_of_check_variable(), "races") != 0;
  return is_on;
}

std::uint64_t races_found() { return detail::race_count; }

}  // namespace koine
