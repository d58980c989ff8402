#pragma once

#include <span>
#include <string>

namespace koine::emulator {

/// A program of the stand-ins for NVRTC and hiprtc.
struct Compilation {
  std::string source;
  std::string log;
  std::string image;  ///< See `ImageHeader`.

  /// Builds `source` with the host's compiler, after `header` of the folder device/. Of the
  /// vendor's `options` only macros matter.
  bool compile(const std::string& header, std::span<const char* const> options);
};

}  // namespace koine::emulator
