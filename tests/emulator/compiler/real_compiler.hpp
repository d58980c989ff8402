#pragma once

#include <span>
#include <string>

#include "support/os/shared_library.hpp"

namespace koine::emulator {

/// The vendor's own NVRTC or hiprtc. A stand-in gives it every source too, since the host's
/// compiler accepts code that it would not.
class RealCompiler {
 public:
  /// `prefix` begins the names of its functions.
  RealCompiler(os::SharedLibrary library, std::string prefix)
      : library_{std::move(library)}, prefix_{std::move(prefix)} {}

  const os::SharedLibrary& library() const { return library_; }

  /// Empty if it makes machine code of the source.
  std::string objection_to(const std::string& source, std::span<const char* const> options) const;

 private:
  template <class Function>
  Function& function(const char* name) const {
    return *library_.find<Function>((prefix_ + name).c_str());
  }

  os::SharedLibrary library_;
  std::string prefix_;
};

}  // namespace koine::emulator
