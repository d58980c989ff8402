#pragma once

// These change the whole process. The library uses them only for kernels' checks.

#include <span>
#include <string>

namespace koine::os {

/// No other thread may be running. An empty value unsets the variable.
void set_environment(const char* name, const std::string& value);

/// Lets the programs that this one starts find the libraries that `library` needs, which lie beside
/// it.
void let_programs_load(const std::string& library);

/// Becomes the program `command[0]`, looked for in `PATH`, with no shell. On Windows this process
/// waits for it, and ends with its status. Throws `std::system_error` if it cannot be started.
[[noreturn]] void replace_process(std::span<const std::string> command);

}  // namespace koine::os
