#pragma once

// For programs' `main`, never for the library.

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace koine::os {

/// The words after the program's name, in UTF-8.
std::vector<std::string> arguments_of(int argc, char** argv);

/// Calls `main` while the terminal shows what is written to it as UTF-8.
int with_utf8_terminal(const std::function<int()>& main);

/// A bad memory access or a trap on any thread writes `message`, which must last, to standard error
/// and ends the process with `status`.
void exit_on_memory_fault(std::string_view message, int status);

}  // namespace koine::os
