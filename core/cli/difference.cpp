#include "cli/difference.hpp"

namespace koine::cli {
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
  return formatted("{} of {} elements differ, first at index {} ({}); largest error {}", count,
                   elements, first, first_values, largest);
}

Difference difference_between(const Elements& reference, const Elements& other) {
  const ElementLayout& layout = reference.layout();
  Difference difference{.elements = reference.count()};
  for (std::uint64_t i = 0; i < reference.count(); ++i) {
    bool differs = false;
    for (const auto& [scalar, offset] : layout.leaves()) {
      const std::byte* wanted = &reference.bytes()[i * layout.size() + offset];
      const std::byte* got = &other.bytes()[i * layout.size() + offset];
      const std::uint64_t distance = distance_between(scalar, wanted, got);
      if (distance == 0) continue;
      if (!std::exchange(differs, true) && difference.count++ == 0) {
        difference.first = i;
        difference.first_values =
            formatted("{} against {}", spelled_as(scalar, load_number(scalar, got)),
                      spelled_as(scalar, load_number(scalar, wanted)));
      }
      std::uint64_t& largest =
          is_floating(scalar) ? difference.largest_ulps : difference.largest_integer_error;
      largest = std::max(largest, distance);
    }
  }
  return difference;
}

}  // namespace koine::cli
