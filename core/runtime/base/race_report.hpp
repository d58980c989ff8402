#pragma once

#include <set>
#include <string>
#include <string_view>

namespace koine::detail {

/// What has been said already, so that a launch in a loop is reported once.
struct RaceHistory {
  std::set<std::string> errors;
  std::set<std::string_view> notes;
};

/// Turns what Oclgrind has logged into lines of errors at the user's places, one for each pair of
/// places, with an explanation. Empty if there is nothing new.
std::string explain_oclgrind_log(std::string_view log, const std::string& kernel,
                                 RaceHistory& history);

}  // namespace koine::detail
