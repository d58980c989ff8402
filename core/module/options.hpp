#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace koine::module {

enum class Standard : std::uint8_t { cl1_0, cl1_1, cl1_2, cl2_0, cl3_0, cpp2021 };

/// Build options, parsed.
struct Options {
  /// Unset: C++ for a `.clcpp` file; else 1.2 if the source parses as that, else 3.0.
  std::optional<Standard> standard;
  std::vector<std::string> front_end;  ///< Macros, include folders and warnings, for Clang.
  std::vector<std::string> instances;  ///< Of kernel templates, such as `axpy<double>`.
  /// The one instance to build, in place of all kernels, for a program that is already loaded.
  std::string late_instance;
  bool optimize = true;
  bool debug_info = false;
  bool line_info = false;
  bool flush_denormals = false;
  bool exact_divide_and_sqrt = false;
  bool vendor_may_fuse = false;  ///< `-cl-mad-enable` and whatever implies it.
  bool unsafe_math = false;
  bool finite_math = false;
  bool fast_math = false;  ///< `-cl-fast-relaxed-math`; it sets the three above too.
  /// Wherever it is safe, and for ranges of any size. Unset: as many as pay.
  std::optional<std::uint32_t> items_per_thread;
  std::optional<std::uint32_t> most_registers;  ///< For a thread, on NVIDIA's GPUs.
  bool allows_rewrites = true;
  /// Which of a kernel's rewrites `KOINE_OPTIMIZE=force` runs, modulo their number.
  std::uint32_t forced_rewrite = 0;
  bool checks_bounds = false;
  bool checks_races = false;  ///< The code is for Oclgrind.
  bool warns_of_portability = false;
  bool dump_passes = false;
  std::vector<std::string> suited_compilers;  ///< As in `backend::Traits`; no word sets it.
};

}  // namespace koine::module
