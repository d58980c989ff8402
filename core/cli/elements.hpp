#pragma once

// A kernel's data as text and as arrays of numbers.

#include <cstddef>
#include <iosfwd>
#include <koine/signature.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/npy.hpp"
#include "support/element_layout.hpp"

namespace koine::cli {

/// Elements in the device's layout.
class Elements {
 public:
  /// Zeroed. `shape` counts elements.
  Elements(ElementLayout layout, Shape shape);

  /// `1.5,2,3`. Throws `UsageError`.
  static Elements from_list(const ElementLayout& layout, std::string_view list);
  /// Converts what loses nothing but a float's last digits. Throws `DataError`.
  static Elements from_array(const ElementLayout& layout, NpyArray array);
  /// Each number is its own position, wrapped to fit its type.
  void count_up();
  /// Depends only on the types and on `seed`.
  void randomize(std::string_view seed);

  const ElementLayout& layout() const { return layout_; }
  const Shape& shape() const { return shape_; }
  std::uint64_t count() const { return bytes_.size() / layout_.size(); }
  std::span<std::byte> bytes() { return std::as_writable_bytes(std::span{bytes_}); }
  std::span<const std::byte> bytes() const { return std::as_bytes(std::span{bytes_}); }

  /// Each number after a space.
  void print(std::ostream& out) const;
  /// A struct of mixed types is saved as its bytes.
  void save(const std::string& path) const;

 private:
  Elements(ElementLayout layout, Shape shape, std::string bytes);

  /// Calls `visit(position, scalar, offset)` for every number.
  template <class Visit>
  void for_each_number(const Visit& visit) const;
  std::byte* at(std::uint64_t offset) { return bytes().data() + offset; }

  ElementLayout layout_;
  Shape shape_;
  std::string bytes_;
};

/// The parts between separators, without the blanks around them.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// Whole numbers between `separators`. `what` begins the message of the `UsageError`.
Shape parse_sizes(std::string_view text, std::string_view separators, std::string_view what);

}  // namespace koine::cli
