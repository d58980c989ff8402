#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <koine/queue.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace koine {

using Macros = std::map<std::string, std::int64_t>;

/// One way to build and launch a kernel.
struct KOINE_API Variant {
  Macros macros;
  /// One for each dimension; empty where Koine chooses or the kernel requires a size.
  std::vector<std::uint64_t> local_size;
  /// Of one launch, when it was measured.
  std::chrono::duration<double> time{};

  [[nodiscard]] BuildOptions applied_to(BuildOptions options) const;
  [[nodiscard]] Range applied_to(const Range& range) const;
  /// As `koine run` takes it: `-DTILE=4 --local 32,8`.
  std::string flags() const;
};

/// A kernel to tune. With the device, this is what its best variant is remembered by.
struct Tunable {
  std::vector<Source> sources;
  std::string kernel;
  BuildOptions options{};
  /// Keeps results apart that should differ, such as those for small and large inputs.
  std::string label{};
};

struct Trial {
  enum class Outcome : std::uint8_t {
    timed,
    unusable,  ///< It does not build, or the device cannot launch it.
    wrong,
  };

  Variant variant;
  Outcome outcome = Outcome::timed;
  std::string problem;
  std::size_t number = 0;  ///< From 1 to `count`.
  std::size_t count = 0;
};

/// What to try: every combination of the macros' values, with every local size.
struct Search {
  std::map<std::string, std::vector<std::int64_t>> macros{};
  /// Empty: the range's or the kernel's own if it has one, else Koine's choice and the usual sizes.
  std::vector<std::vector<std::uint64_t>> local_sizes{};
  std::function<Range(const Macros&)> range{};
  /// The buffers, shared buffers and images that the kernel can write are restored before every
  /// launch, and at the end.
  std::vector<Argument> arguments{};

  /// A variant is right if it leaves those as the first variant that ran did: integers exactly, and
  /// each floating-point number within this fraction of its own size. A number near zero is allowed
  /// as much as those around it: docs/tuning.md has the rule.
  double tolerance = 1e-4;
  /// Replaces that comparison. It is called after one launch of each variant.
  std::function<bool()> is_right{};
  std::function<void(const Trial&)> progress{};
  /// Floating-point numbers this many steps apart are the same too, whatever the tolerance.
  std::uint64_t ulps = 0;
};

/// Finds the fastest variant that is right, and remembers it for the queue's device. Throws if
/// there is none.
KOINE_API Variant tune(const Queue& queue, const Tunable& tunable, const Search& search);

/// What the last `tune` of this kernel found for such a device, in any process of this user.
KOINE_API std::optional<Variant> remembered_variant(const Device& device, const Tunable& tunable);

}  // namespace koine
