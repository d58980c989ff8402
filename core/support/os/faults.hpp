#pragma once

#include <string_view>

namespace koine::os {

/// For programs, never the library: a bad memory access or a trap on any thread writes `message`,
/// which must last, to standard error and ends the process with `status`.
void exit_on_memory_fault(std::string_view message, int status);

}  // namespace koine::os
