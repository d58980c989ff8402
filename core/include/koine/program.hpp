#pragma once

#include <cstdint>
#include <filesystem>
#include <koine/binary.hpp>
#include <koine/detail/handle.hpp>
#include <koine/device.hpp>
#include <koine/kernel_template.hpp>
#include <koine/range.hpp>
#include <koine/signature.hpp>
#include <koine/source.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace koine {
namespace detail {
class KernelState;
class ProgramState;
}  // namespace detail

struct KernelInfo {
  std::uint32_t max_group_size = 0;
  std::uint32_t preferred_group_multiple = 0;
  std::uint64_t local_memory_size = 0;    ///< Bytes for a group, before its `local` arguments.
  std::uint64_t private_memory_size = 0;  ///< Bytes for a work-item, beyond its registers.
};

/// A kernel that is ready to launch on its program's device. It holds no arguments.
class KOINE_API Kernel {
 public:
  const std::string& name() const { return signature().name; }
  const Signature& signature() const;
  const KernelInfo& info() const;
  Device device() const;

  /// Throws what a launch over this range would throw for the range, and launches nothing.
  void check(const Range& range) const;

  /// The range with the local size that the kernel would see in a launch over it.
  Range with_local_size(const Range& range) const;

  /// False while the optimiser may still find a faster variant for launches like the last one. To
  /// warm up a benchmark, launch and wait until this is true.
  bool is_settled() const;

  bool operator==(const Kernel&) const = default;

 private:
  friend detail::Internals;
  explicit Kernel(std::shared_ptr<detail::KernelState> state) : state_{std::move(state)} {}

  detail::Handle<detail::KernelState> state_;
};

/// Kernels built for one device, and the program-scope variables that they share.
class KOINE_API Program {
 public:
  /// OpenCL C or a .kbin, whatever the file is called; C++ for OpenCL if it ends in `.clcpp`.
  static Program from_file(const Device& device, const std::filesystem::path& path,
                           const BuildOptions& options = {});
  static Program from_source(const Device& device, std::string text,
                             const BuildOptions& options = {});
  /// The sources are read in order, as one text. A lone one may be a .kbin instead.
  static Program from_sources(const Device& device, const std::vector<Source>& sources,
                              const BuildOptions& options = {});
  /// Each unit may use the functions and variables that another defines. An option that loosens
  /// arithmetic holds only if every unit has it.
  static Program link(const Device& device, const std::vector<Unit>& units);
  /// Loads the code that suits the device best. If there is none, or it was not built with
  /// `options` and what `KOINE_CHECK` and `KOINE_DEBUG` ask for, this builds the binary's source
  /// with those too; without a source it throws `unsupported`.
  static Program from_binary(const Device& device, const Binary& binary,
                             const BuildOptions& options = {});

  /// The code for this device's target, with what its driver has compiled that into. A source that
  /// was never kept stays lost.
  Binary binary(Keep keep = Keep::code) const;
  /// What it was built from, each with its includes as they were then. Empty for a binary that has
  /// no source.
  std::vector<Unit> units() const;

  /// The first call for a name has the vendor's compiler build that kernel, unless it is cached.
  /// A template is named with its arguments, as in `axpy<double>`, and its errors come then.
  Kernel kernel(std::string_view name) const;
  /// Of templates, these are only the instances that the source or the options list.
  std::vector<Signature> signatures() const;
  std::vector<KernelTemplate> templates() const;
  /// As the compiler printed them; the same when the program came from the cache.
  const std::string& warnings() const;
  bool was_cached() const;
  /// The NVRTC or hiprtc that built it. Empty if a driver did, or it came from a binary.
  std::filesystem::path vendor_compiler() const;
  /// Bytes of the program-scope variables.
  std::uint64_t variables_size() const;
  Device device() const;

  bool operator==(const Program&) const = default;

 private:
  friend detail::Internals;
  explicit Program(std::shared_ptr<detail::ProgramState> state) : state_{std::move(state)} {}

  detail::Handle<detail::ProgramState> state_;
};

/// Whether `koine-compiler` is there. Without it only `Program::from_binary` makes programs.
KOINE_API bool has_compiler();

struct Translation {
  std::string text;  ///< OpenCL C 1.2, CUDA C++ or HIP C++.
  std::string warnings;
  std::vector<Signature> signatures;
};

/// What Koine would give the vendor's compiler. `target` is a profile such as `cuda:sm_90`, or a
/// back end's name. It needs no device and no driver.
KOINE_API Translation translate(const std::vector<Source>& sources, std::string_view target,
                                const BuildOptions& options = {});

/// Builds for `target` as far as is possible without a device, which for CUDA and HIP is to machine
/// code. Gives the warnings.
KOINE_API std::string check(const std::vector<Source>& sources, std::string_view target,
                            const BuildOptions& options = {});

struct CheckedUnit {
  Unit unit;  ///< With its `files`, so that what happens to the disk no longer matters to it.
  std::string warnings;
};

/// Reads a unit that is yet to be linked, as it would be for `device`.
KOINE_API CheckedUnit check_unit(const Device& device, const Unit& unit);

}  // namespace koine
