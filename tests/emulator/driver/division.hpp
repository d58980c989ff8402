#pragma once

#include <ucontext.h>

namespace koine::emulator {

/// Steps over the instruction that has raised `SIGFPE`. On a GPU, as in OpenCL C, an integer
/// division by zero gives some value and no fault.
void skip_division(ucontext_t& interrupted);

}  // namespace koine::emulator
