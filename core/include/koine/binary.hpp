#pragma once

// Precompiled kernels: the contents of a .kbin file.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <koine/detail/handle.hpp>
#include <koine/signature.hpp>
#include <koine/source.hpp>
#include <span>
#include <string>
#include <vector>

namespace koine {
namespace detail {
struct BinaryState;
}

/// What a `Binary` holds.
enum class Keep : std::uint8_t {
  code,
  /// The source and its includes too, from which `koine-compiler` builds for other targets and for
  /// checks. Anyone who has the file can read them.
  code_and_source,
};

struct BinaryInfo {
  /// The last two hold only units that are yet to be linked. OpenCL tells them apart.
  enum class Kind : std::uint8_t { program, object, library };

  struct Code {
    std::string target;      ///< Such as `cuda:sm_90`.
    std::string format;      ///< `cubin`, `PTX`, `AMD code object`, `OpenCL C` or `driver binary`.
    std::uint64_t size = 0;  ///< In bytes.
    bool needs_fp64 = true;  ///< False if a device without `double` can use it too.
    std::string driver;      ///< The one device and driver that a driver binary is for.
  };

  std::uint32_t format_version = 0;
  std::string producer;              ///< The version of Koine that compiled it.
  std::vector<std::string> options;  ///< That it was built with, but for include folders.
  std::vector<Signature> signatures;
  std::vector<Code> codes;
  std::vector<std::string> sources;   ///< Their names; none unless they are kept.
  std::vector<std::string> includes;  ///< Likewise.
  std::string warnings;
  Kind kind = Kind::program;
};

/// A program compiled for any number of targets, which `Program::from_binary` loads with no
/// compiler. It never changes. It is code, so load only one that you would run as a program.
class KOINE_API Binary {
 public:
  /// Needs no device. A target is a profile or a back end's name: `cuda:sm_90` gives a cubin, and
  /// PTX for later GPUs; `opencl` gives every OpenCL profile. With the source kept, there may be no
  /// target at all.
  static Binary compile(const std::vector<Source>& sources, const std::vector<std::string>& targets,
                        const BuildOptions& options = {}, Keep keep = Keep::code);
  /// The same for units that are compiled apart and linked.
  static Binary link(const std::vector<Unit>& units, const std::vector<std::string>& targets,
                     Keep keep = Keep::code);

  /// Stores units to be linked later, and compiles nothing. Each must have its `files`, as it does
  /// when it comes from `check_unit`.
  static Binary from_units(const std::vector<Unit>& units,
                           BinaryInfo::Kind kind = BinaryInfo::Kind::object);

  /// Bytes that are cut short, damaged or of a newer format throw `invalid_binary`.
  static Binary from_file(const std::filesystem::path& path);
  static Binary from_bytes(std::span<const std::byte> bytes);

  /// Whether the bytes begin as a .kbin does, and so are no source text.
  static bool is_binary(std::span<const std::byte> bytes);

  /// The whole file. They last as long as a copy of this handle does.
  std::span<const std::byte> bytes() const;
  /// Replaces the file in one step.
  void save(const std::filesystem::path& path) const;

  const BinaryInfo& info() const;
  /// The kept source, with the files that it included, for `Program::link`. None unless it is kept.
  std::vector<Unit> units() const;
  [[nodiscard]] Binary without_source() const;

 private:
  friend detail::Internals;
  explicit Binary(std::shared_ptr<const detail::BinaryState> state) : state_{std::move(state)} {}

  detail::Handle<const detail::BinaryState> state_;
};

}  // namespace koine
