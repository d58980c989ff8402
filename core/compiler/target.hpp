#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/instruction_set.hpp"
#include "compiler/options.hpp"
#include "module/module.hpp"

namespace koine::compiler {

/// What a target's language has of OpenCL C. Passes supply the rest.
struct Language {
  /// Only the emitters ask this.
  enum class Spelling : std::uint8_t { opencl_c, cpp };

  Spelling spelling = Spelling::opencl_c;
  /// Vectors have operators and swizzles, and every shift's count wraps.
  bool has_vector_operators = false;
  /// The built-in functions of OpenCL C 1.2, with their exact types.
  bool has_standard_library = false;
  /// `as_type` between numbers, and constants for infinities and NaNs.
  bool has_reinterpretation = false;
  /// C's rules, which C++ lacks: a volatile struct can be copied, and a jump can pass an
  /// initialiser.
  bool has_c_objects = false;
  bool has_generic_pointers = false;
  /// A buffer is passed as its whole allocation, and no parameter may hold a pointer.
  bool has_buffer_handles = false;
};

inline constexpr Language opencl_c_1_2{.spelling = Language::Spelling::opencl_c,
                                       .has_vector_operators = true,
                                       .has_standard_library = true,
                                       .has_reinterpretation = true,
                                       .has_c_objects = true,
                                       .has_buffer_handles = true};
/// What CUDA and HIP share.
inline constexpr Language device_cpp{.spelling = Language::Spelling::cpp,
                                     .has_generic_pointers = true};

/// What a target can do. Passes ask this, never the name.
struct Target {
  std::string name;
  Language language = opencl_c_1_2;
  /// Its files of intrinsics, most specific first, by the names that CMake gives them.
  std::vector<std::string> intrinsics;
  InstructionSet instruction_set = InstructionSet::none;
  std::string amd_processor;        ///< Decides which of AMD's built-in functions there are.
  std::vector<std::string> macros;  ///< `NAME=VALUE`, by which a source can tell it from others.
  /// Local memory beyond this many bytes, and all `local` arguments, go in one dynamic block.
  /// Unset: the driver lays out local memory.
  std::optional<std::uint64_t> static_local_limit;
  /// The bytes of parameters that every driver for it takes, if there is a limit.
  std::optional<std::uint64_t> parameter_limit;
  std::uint32_t sub_group_size = 1;  ///< The lanes of a warp, if it has access to warps.
  /// Work-items are hardware threads, so a test that drops one is nearly free. On a CPU it would
  /// keep the driver from vectorising.
  bool has_hardware_threads = false;
  /// `constant` memory is a small bank of its own, which takes only a few arguments.
  bool has_constant_bank = false;
  bool has_textures = false;
  /// It has `koine_await_earlier_kernel`: see `module::Variant::may_start_early`.
  bool kernels_can_await = false;
  // Faults of its compiler: see lower/work_around_ptxas.hpp and lower/lay_out_tables.hpp.
  bool miscompiles_narrow_extrema = false;
  bool miswidens_passed_bytes = false;
  bool drops_unread_frames = false;
  bool misplaces_3_vectors = false;
  bool overreaches_restrict = false;    ///< See lower/unrestrict_merged_pointers.hpp.
  bool swaps_strided_accesses = false;  ///< See lower/work_around_pocl.hpp.
  /// Beginnings of the names that its compiler defines as macros or keywords.
  std::vector<std::string> reserved_prefixes;
  /// Loads the vendor's compiler, and notes it among the module's dependencies; or sets the options
  /// of a driver that compiles by itself. Throws `Refusal`, as the next does.
  std::function<void(module::Module& module, const Options& options)> prepare;
  /// Turns emitted text into what the driver loads. Unset if the driver takes the text.
  std::function<module::CodeUnit(const std::string& text, const Options& options)> assemble;
};

/// The target of that name, from the back ends built in. A back end's name alone gives its default
/// profile. Throws `Refusal`.
Target find_target(std::string_view name);

}  // namespace koine::compiler
