#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/options.hpp"
#include "module/module.hpp"

namespace koine::compiler {

/// What a target can do. Passes ask this, never the name.
struct Target {
  enum class Language : std::uint8_t {
    opencl_c,  ///< 1.2: vectors, the built-in library, named address spaces, buffer handles.
    cpp,       ///< What CUDA and HIP share: none of those, but one flat address space.
  };

  std::string name;
  Language language = Language::opencl_c;
  /// Its files of intrinsics, most specific first, by the names that CMake gives them.
  std::vector<std::string> intrinsics;
  /// Local memory beyond this many bytes, and all `local` arguments, go in one dynamic block.
  /// Unset: the driver lays out local memory.
  std::optional<std::uint64_t> static_local_limit;
  /// Work-items are hardware threads, so a test that drops one is nearly free. On a CPU it would
  /// keep the driver from vectorising.
  bool has_hardware_threads = false;
  /// It has `koine_await_earlier_kernel`: see `module::EntryPoint::may_start_early`.
  bool kernels_can_await = false;
  /// Beginnings of the names that its compiler defines as macros or keywords.
  std::vector<std::string> reserved_prefixes;
  /// Turns the emitted text in `module.code` into what the driver loads, and sets the format, the
  /// driver's options and the tool dependencies. Throws `Refusal`.
  std::function<void(module::Module& module, const Options& options)> assemble;
};

/// The target of that name, from the back ends built in. A back end's name alone gives its default
/// profile. Throws `Refusal`.
Target find_target(std::string_view name);

}  // namespace koine::compiler
