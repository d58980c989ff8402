#pragma once

// For this folder's source files only.

#include <io.h>

#include <bit>
#include <cstdio>

#include "support/os/windows/win32.hpp"

namespace koine::os {

/// The standard output as the process was given it. From the first call on, whatever else is
/// written there goes to the standard error.
inline HANDLE reserved_output() {
  static const HANDLE reserved = [] {
    const auto copy = std::bit_cast<HANDLE>(::_get_osfhandle(::_dup(::_fileno(stdout))));
    ::_dup2(::_fileno(stderr), ::_fileno(stdout));
    ::SetStdHandle(STD_OUTPUT_HANDLE, ::GetStdHandle(STD_ERROR_HANDLE));
    return copy;
  }();
  return reserved;
}

}  // namespace koine::os
