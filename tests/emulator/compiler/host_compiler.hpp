#pragma once

#include <span>
#include <string>

#include "compiler/real_compiler.hpp"

namespace koine::emulator {

/// A program of the stand-ins for NVRTC and hiprtc.
struct Compilation {
  std::string source;
  std::string log;
  std::string image;  ///< See `ImageHeader`.

  /// Builds `source` with the host's compiler, after `header` of the folder device/. Of the
  /// vendor's `options` only macros matter there. It fails too if `real` is given, and objects.
  bool compile(const std::string& header, std::span<const char* const> options,
               const RealCompiler* real);
};

}  // namespace koine::emulator
