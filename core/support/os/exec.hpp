#pragma once

// These change the whole process. The library uses them only for kernels' checks.

#include <span>
#include <string>

namespace koine::os {

/// No other thread may be running. An empty value unsets the variable.
void set_environment(const char* name, const std::string& value);

/// An exit status of 0 becomes 1, though not in a child of `fork`. Many programs never look at an
/// error, and after a failed check, as under a sanitizer, they should fail even so.
void fail_at_exit();

/// Becomes the program `command[0]`, looked for in `PATH`, with no shell. Throws
/// `std::system_error` if it cannot be started.
[[noreturn]] void replace_process(std::span<const std::string> command);

}  // namespace koine::os
