#include "support/difference.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace koine {
namespace {

/// Its place among the numbers of its type, counted so that neighbours differ by one.
std::uint64_t rank_of(Scalar scalar, const std::byte* bytes) {
  constexpr std::uint64_t middle = std::uint64_t{1} << 63;
  if (!is_floating(scalar)) {
    const Number number = load_number(scalar, bytes);
    const auto* whole = std::get_if<std::int64_t>(&number);
    return whole != nullptr ? middle + static_cast<std::uint64_t>(*whole)
                            : std::get<std::uint64_t>(number);
  }
  std::uint64_t bits = 0;
  std::memcpy(&bits, bytes, size_of(scalar));
  const std::uint64_t sign = std::uint64_t{1} << (8 * size_of(scalar) - 1);
  return (bits & sign) != 0 ? middle - (bits - sign) : middle + bits;
}

std::uint64_t distance_between(Scalar scalar, const std::byte* a, const std::byte* b) {
  if (std::memcmp(a, b, size_of(scalar)) == 0) return 0;
  if (is_floating(scalar)) {
    const auto is_nan = [&](const std::byte* at) {
      return std::isnan(std::get<double>(load_number(scalar, at)));
    };
    if (is_nan(a) || is_nan(b)) return is_nan(a) == is_nan(b) ? 0 : UINT64_MAX;
  }
  const auto [low, high] = std::minmax({rank_of(scalar, a), rank_of(scalar, b)});
  return high - low;
}

double real_at(Scalar scalar, const std::byte* bytes) {
  return std::get<double>(load_number(scalar, bytes));
}

/// See `Tolerance::fraction`.
double least_magnitude(const ElementLayout::Leaf& leaf, std::uint64_t stride,
                       std::span<const std::byte> reference, std::span<const std::byte> other) {
  std::vector<double> magnitudes;
  for (std::uint64_t at = leaf.offset; at + size_of(leaf.scalar) <= reference.size();
       at += stride) {
    if (distance_between(leaf.scalar, &reference[at], &other[at]) == 0) continue;
    const double wanted = real_at(leaf.scalar, &reference[at]);
    if (std::isfinite(wanted)) magnitudes.push_back(std::abs(wanted));
  }
  if (magnitudes.empty()) return 0;
  const auto quartile = magnitudes.begin() + (std::ssize(magnitudes) - 1) / 4;
  std::ranges::nth_element(magnitudes, quartile);
  return *quartile;
}

}  // namespace

std::string Difference::text() const {
  if (count == 0) return "the same";
  std::string largest =
      largest_ulps == UINT64_MAX ? "a NaN against a number" : formatted("{} ULP", largest_ulps);
  if (largest_integer_error != 0) {
    largest = largest_ulps == 0
                  ? std::to_string(largest_integer_error)
                  : formatted("{}, and {} in integers", largest, largest_integer_error);
  }
  return formatted("{} of {} elements differ, first at index {} ({} against {}); largest error {}",
                   count, elements, first->index, first->value, first->reference, largest);
}

Difference difference_between(const ElementLayout& layout, std::span<const std::byte> reference,
                              std::span<const std::byte> other, const Tolerance& tolerance) {
  Difference difference{.elements = (reference.size() + layout.size() - 1) / layout.size()};
  if (as_text(reference) == as_text(other)) return difference;
  const std::vector<ElementLayout::Leaf>& leaves = layout.all_leaves();
  std::vector<std::optional<double>> floors(leaves.size());
  const auto is_tolerable = [&](std::size_t leaf, std::uint64_t at, std::uint64_t distance) {
    const Scalar scalar = leaves[leaf].scalar;
    if (!is_floating(scalar)) return false;
    if (distance <= tolerance.ulps && distance != UINT64_MAX) return true;
    const double wanted = real_at(scalar, &reference[at]);
    const double got = real_at(scalar, &other[at]);
    if (tolerance.fraction == 0 || !std::isfinite(wanted) || !std::isfinite(got)) return false;
    if (!floors[leaf])
      floors[leaf] = least_magnitude(leaves[leaf], layout.size(), reference, other);
    return std::abs(got - wanted) <= tolerance.fraction * std::max(std::abs(wanted), *floors[leaf]);
  };

  for (std::uint64_t i = 0; i < difference.elements; ++i) {
    bool differs = false;
    for (std::size_t leaf = 0; leaf < leaves.size(); ++leaf) {
      const Scalar scalar = leaves[leaf].scalar;
      const std::uint64_t at = i * layout.size() + leaves[leaf].offset;
      // A buffer of floats may end within a vector.
      if (at + size_of(scalar) > reference.size()) continue;
      const std::uint64_t distance = distance_between(scalar, &reference[at], &other[at]);
      if (distance == 0) continue;
      const auto place = [&] {
        return Difference::Place{i, spelled_as(scalar, load_number(scalar, &other[at])),
                                 spelled_as(scalar, load_number(scalar, &reference[at]))};
      };
      if (!std::exchange(differs, true) && difference.count++ == 0) difference.first = place();
      if (!difference.first_intolerable && !is_tolerable(leaf, at, distance)) {
        difference.first_intolerable = place();
      }
      std::uint64_t& largest =
          is_floating(scalar) ? difference.largest_ulps : difference.largest_integer_error;
      largest = std::max(largest, distance);
    }
  }
  return difference;
}

}  // namespace koine
