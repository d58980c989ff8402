#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <koine/detail/handle.hpp>
#include <koine/device.hpp>
#include <koine/signature.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace koine {
namespace detail {
class KernelState;
class ProgramState;
}  // namespace detail

/// OpenCL C text. Diagnostics use its name, and quoted includes are looked for beside that.
struct KOINE_API Source {
  std::string name;
  std::string text;

  static Source from_file(const std::filesystem::path& path);
};

class KOINE_API BuildOptions {
 public:
  BuildOptions() = default;

  /// Options as `clBuildProgram` takes them: `-DN=4 -I "my headers" -cl-std=CL2.0`.
  BuildOptions(std::string_view text);
  BuildOptions(const std::string& text) : BuildOptions{std::string_view{text}} {}
  BuildOptions(const char* text) : BuildOptions{std::string_view{text}} {}

  /// One option, spaces and quotes and all.
  BuildOptions& add(std::string word);

  BuildOptions& define(std::string_view name, std::string_view value = "1");
  template <std::integral Integer>
  BuildOptions& define(std::string_view name, Integer value) {
    return define(name, std::to_string(value));
  }
  /// As a literal of the same type and exactly the same value.
  BuildOptions& define(std::string_view name, float value);
  BuildOptions& define(std::string_view name, double value);

  BuildOptions& include(const std::filesystem::path& folder);

  /// A header that `#include` finds before any file.
  BuildOptions& header(std::string name, std::string text);

  const std::vector<std::string>& words() const { return words_; }
  const std::vector<Source>& headers() const { return headers_; }

 private:
  std::vector<std::string> words_;
  std::vector<Source> headers_;
};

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

  bool operator==(const Kernel&) const = default;

 private:
  friend detail::Internals;
  explicit Kernel(std::shared_ptr<detail::KernelState> state) : state_{std::move(state)} {}

  detail::Handle<detail::KernelState> state_;
};

/// Kernels built for one device, and the program-scope variables that they share.
class KOINE_API Program {
 public:
  static Program from_file(const Device& device, const std::filesystem::path& path,
                           const BuildOptions& options = {});
  static Program from_source(const Device& device, std::string text,
                             const BuildOptions& options = {});
  /// The sources are read in order, as one text.
  static Program from_sources(const Device& device, const std::vector<Source>& sources,
                              const BuildOptions& options = {});

  Kernel kernel(std::string_view name) const;
  std::vector<Signature> signatures() const;
  /// As the compiler printed them; the same when the program came from the cache.
  const std::string& warnings() const;
  bool was_cached() const;
  Device device() const;

  bool operator==(const Program&) const = default;

 private:
  friend detail::Internals;
  explicit Program(std::shared_ptr<detail::ProgramState> state) : state_{std::move(state)} {}

  detail::Handle<detail::ProgramState> state_;
};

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

}  // namespace koine
