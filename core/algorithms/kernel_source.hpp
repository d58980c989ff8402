#pragma once

// What the algorithms share in turning types and expressions into a program.

#include <koine/algorithms.hpp>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "support/arithmetic.hpp"
#include "support/os/fork.hpp"

namespace koine::detail {

/// A program of the user's declarations and expressions and one file of kernels/. Neither side's
/// macros or other names reach the other. What is defined here has the prefix of kernels/names.h.
class AlgorithmSource {
 public:
  explicit AlgorithmSource(std::string declarations) : declarations_{std::move(declarations)} {}

  /// A type that fails to build unless it has the host's size. A struct needs `given_name`;
  /// `option` says where the caller gives it.
  void add_type(std::string_view alias, HostType type, const std::string& given_name,
                std::string_view option);
  /// `KOINE_LOWEST` and `KOINE_HIGHEST`, if `Value` is this type and is a number.
  void add_extremes(HostType value);
  /// A function that returns the user's expression, which diagnostics know by the name `option`.
  void add_function(std::string_view head, HostType result, const std::string& expression,
                    std::string_view option);

  /// `settings` is Koine's own text, which goes before the file.
  Program build(const Device& device, const std::string& settings, const std::string& file) const;

 private:
  /// Defines those of `HIGHEST`, `Value` and their kin that the user mentions and leaves undefined.
  std::string short_names() const;

  std::string declarations_;
  std::string types_;
  std::string functions_;
  std::map<std::string, std::string> short_names_;  ///< Each with its definition.
};

/// What `build` gives, called once in a process for each device and each value of `parts`, which
/// are all that its text depends on. Comparing those is far quicker than composing the text.
template <class Build, class... Parts>
const Program& built_once(const Build& build, const Device& device, const Parts&... parts) {
  using Key = std::tuple<std::uintptr_t, Parts...>;
  // Never destroyed, so that an algorithm may run while statics are.
  static auto& programs = *new std::map<Key, Program, std::less<>>;
  const auto place = reinterpret_cast<std::uintptr_t>(&device.info());
  const auto key = std::tie(place, parts...);
  std::unique_lock lock{os::table_mutex()};
  if (const auto known = programs.find(key); known != programs.end()) return known->second;
  lock.unlock();
  const Program program = build();
  // If another thread was quicker, this program is dropped, which must come after the lock.
  const std::lock_guard again{os::table_mutex()};
  return programs.try_emplace(Key{key}, program).first->second;
}

/// A type as one of those parts.
inline auto part_for(HostType type) {
  return std::tuple{type.kind, type.scalar, type.lanes, type.size};
}

/// The lanes of the device's warps, if kernels can use them; else 0.
std::uint32_t warp_lanes(const Device& device);

/// How many elements each work-item takes where it works alone.
std::uint64_t series_length(const Device& device, std::uint64_t count);

/// One work-item for each series.
Range series_range(const Device& device, std::uint64_t series_count);

bool overlap(const Buffer<std::byte>& a, const Buffer<std::byte>& b);

}  // namespace koine::detail
