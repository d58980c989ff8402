#pragma once

// The one call between the runtime and the helper program `koine-compiler`: a `Request` on its
// standard input, a `Reply` on its standard output.

#include <cstdint>
#include <koine/source.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "module/module.hpp"
#include "module/options.hpp"
#include "module/specialization.hpp"

namespace koine::module {

/// A `koine::Unit` whose options have been parsed.
struct Unit {
  std::vector<Source> sources;  ///< Read in order, as one text.
  std::vector<Source> headers;  ///< Found by `#include` before any file.
  Options options;              ///< For the front end.
  /// If set, these stand in for the disk, each under its path as a `Dependency` has recorded it.
  std::optional<std::vector<Source>> files;
};

// Two of `Request::missing_extensions`. The second is the feature of OpenCL C 3.0 that comes
// nearest to ordering memory between work-groups.
inline constexpr std::string_view wide_atomics = "cl_khr_int64_base_atomics";
inline constexpr std::string_view device_fences = "__opencl_c_atomic_scope_all_devices";

struct Request {
  enum class Stage : std::uint8_t {
    parse,      ///< Give only warnings and dependencies; names need not be defined.
    translate,  ///< Give the emitted text, and code units that are to be built from it.
    prepare,    ///< The same, having found the compiler and the options for them.
    assemble,   ///< Give one code unit that the driver can load, made of `emitted`.
  };

  std::vector<Unit> units;
  Options options;     ///< Of the linked units, for all that follows the front end.
  std::string target;  ///< `cuda:sm_90`, `hip:gfx90a`, `opencl`, `opencl:nvidia`, `opencl:cpu`.
  /// Extensions of the target that this device lacks, such as `cl_khr_fp64`.
  std::vector<std::string> missing_extensions;
  std::vector<std::string> macros;  ///< As in `backend::Traits`.
  Stage stage = Stage::prepare;
  std::string emitted;  ///< In place of `units`.
  std::optional<Specialization> specialization;
};

struct Failure {
  enum class Cause : std::uint8_t {
    source,     ///< The kernel is wrong, outside the dialect or past a limit.
    options,    ///< An unknown option or target.
    toolchain,  ///< The vendor's compiler is missing or too old.
    internal,   ///< Koine's own bug.
  };

  Cause cause = Cause::internal;
  std::string message;  ///< Complete diagnostics, ready to show.
};

using Reply = std::variant<Module, Failure>;

}  // namespace koine::module
