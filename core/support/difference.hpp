#pragma once

// The one meaning of "the same result", for the tuner and for `koine run --compare`.

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "support/element_layout.hpp"

namespace koine {

/// Integers must be equal. All NaNs are the same, as are the two zeros. Two other floating-point
/// numbers are the same if they are within either of these.
struct Tolerance {
  std::uint64_t ulps = 0;
  /// Of the reference's magnitude. A sum that has cancelled carries the errors of larger terms, so
  /// no magnitude counts as less than the lower quartile of those that differ in the same lane or
  /// member. Numbers that agree, and a few huge ones, thus widen nothing.
  double fraction = 0;
};

/// How two arrays of one layout and size differ. Padding does not count.
struct Difference {
  struct Place {
    std::uint64_t index = 0;  ///< Of the element.
    std::string value;
    std::string reference;
  };

  std::uint64_t elements = 0;
  std::uint64_t count = 0;  ///< Of the elements that differ at all.
  std::optional<Place> first;
  std::optional<Place> first_intolerable;
  /// How many numbers lie between the two; the maximum if only one is a NaN.
  std::uint64_t largest_ulps = 0;
  std::uint64_t largest_integer_error = 0;

  std::string text() const;
};

Difference difference_between(const ElementLayout& layout, std::span<const std::byte> reference,
                              std::span<const std::byte> other, const Tolerance& tolerance);

}  // namespace koine
