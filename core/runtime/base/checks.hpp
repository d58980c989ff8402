#pragma once

// `KOINE_CHECK`. With `races`, Oclgrind is the only device, and each launch is followed by a look
// at what it has logged.

#include <functional>
#include <koine/races.hpp>
#include <string>
#include <vector>

namespace koine::detail {

/// The variable's words, in lower case. Throws if one names no check.
std::vector<std::string> checks_from_environment();

/// Sets the variables that Oclgrind reads, and makes its log. Call it before Oclgrind starts.
void prepare_race_checker();

/// Runs `work`, which launches `kernel` and waits, while no other thread does such work. Prints
/// what is new among the errors; an exit status of 0 then becomes 1.
void watch_for_races(const std::string& kernel, const std::function<void()>& work);

/// Prints a remark about the check on standard error, the first time that it is made.
void remark_on_races(const std::string& remark);

}  // namespace koine::detail
