#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <koine/detail/handle.hpp>
#include <span>

namespace koine {

/// A count or an offset, made from any integer type. A negative one throws.
class KOINE_API Size {
 public:
  constexpr Size() = default;

  template <std::integral Integer>
  constexpr Size(Integer value) : value_{static_cast<std::uint64_t>(value)} {
    if constexpr (std::signed_integral<Integer>) {
      if (value < 0) refuse(value);
    }
  }

  constexpr operator std::uint64_t() const { return value_; }

 private:
  [[noreturn]] static void refuse(std::int64_t value);

  std::uint64_t value_ = 0;
};

/// The work-items of a launch, in one to three dimensions: `{w, h}`, or
/// `Range{n}.local(256).offset(8)`. The global size need not be a multiple of the local size.
class KOINE_API Range {
 public:
  using Sizes = std::array<std::uint64_t, 3>;

  template <std::integral Integer>
  Range(Integer x) : Range{Size{x}} {}
  Range(Size x) : dimensions_{1}, global_{x, 1, 1} {}
  Range(Size x, Size y) : dimensions_{2}, global_{x, y, 1} {}
  Range(Size x, Size y, Size z) : dimensions_{3}, global_{x, y, z} {}
  explicit Range(std::span<const std::uint64_t> global);

  /// The same range in groups of this size. It takes one number for each dimension.
  [[nodiscard]] Range local(std::span<const std::uint64_t> sizes) const;
  template <std::convertible_to<Size>... Integers>
  [[nodiscard]] Range local(Integers... sizes) const {
    return local(std::array<std::uint64_t, sizeof...(sizes)>{Size{sizes}...});
  }

  /// The same range with its global ids beginning here. It takes one number for each dimension.
  [[nodiscard]] Range offset(std::span<const std::uint64_t> ids) const;
  template <std::convertible_to<Size>... Integers>
  [[nodiscard]] Range offset(Integers... ids) const {
    return offset(std::array<std::uint64_t, sizeof...(ids)>{Size{ids}...});
  }

  std::uint32_t dimensions() const { return dimensions_; }
  const Sizes& global_size() const { return global_; }
  /// Zeros where Koine is to choose.
  const Sizes& local_size() const { return local_; }
  const Sizes& global_offset() const { return offset_; }

  bool operator==(const Range&) const = default;

 private:
  std::uint32_t dimensions_;
  Sizes global_;
  Sizes local_{};
  Sizes offset_{};
};

}  // namespace koine
