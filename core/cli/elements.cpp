#include "cli/elements.hpp"

#include <charconv>
#include <ostream>
#include <random>

#include "cli/command.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace koine::cli {
namespace {

template <class Value, class... Format>
std::optional<Value> parse_whole(std::string_view text, Format... format) {
  Value value{};
  const auto [end, failure] =
      std::from_chars(text.data(), text.data() + text.size(), value, format...);
  if (failure != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Decimal or hexadecimal, with an optional sign and, on a float, OpenCL C's suffix.
std::optional<Number> parse_number(std::string_view word, Scalar scalar) {
  const std::string lowered = lower_case(word);
  std::string_view text = lowered;
  if (text == "true" || text == "false") return std::uint64_t{text == "true"};
  const bool is_negative = text.starts_with('-');
  if (is_negative || text.starts_with('+')) text.remove_prefix(1);
  const bool is_hex = text.starts_with("0x");
  if (text.empty() || text.find_first_of("+-") == 0) return std::nullopt;

  if (!is_floating(scalar)) {
    const auto magnitude =
        parse_whole<std::uint64_t>(text.substr(is_hex ? 2 : 0), is_hex ? 16 : 10);
    if (!magnitude || !is_negative) return magnitude;
    if (*magnitude > std::uint64_t{1} << 63) return std::nullopt;
    return static_cast<std::int64_t>(0 - *magnitude);
  }
  // strtof rounds once, and takes subnormals, which this library's from_chars refuses.
  const std::string digits{text};
  char* end = nullptr;
  const double magnitude =
      scalar == Scalar::f32 ? std::strtof(digits.c_str(), &end) : std::strtod(digits.c_str(), &end);
  if (end == digits.c_str() || (*end != '\0' && std::string_view{end} != "f")) return std::nullopt;
  const bool overflows = std::isinf(scalar == Scalar::f16 ? double{half{magnitude}} : magnitude);
  if (overflows && !text.starts_with("inf")) return std::nullopt;
  return is_negative ? -magnitude : magnitude;
}

/// As `store_number`, but a float that is a whole number may become an integer, and a finite one
/// may not become infinite.
bool store_from_file(Number number, Scalar scalar, std::byte* bytes) {
  const double* value = std::get_if<double>(&number);
  if (value != nullptr && !is_floating(scalar)) {
    if (std::trunc(*value) != *value || *value < -0x1p63 || *value >= 0x1p64) return false;
    number = *value < 0 ? Number{static_cast<std::int64_t>(*value)}
                        : Number{static_cast<std::uint64_t>(*value)};
    return store_number(number, scalar, bytes);
  }
  return store_number(number, scalar, bytes) &&
         (value == nullptr || std::isinf(*value) ||
          !std::isinf(std::get<double>(load_number(scalar, bytes))));
}

/// The shape of the elements that an array's numbers make, `each` at a time. A row is a whole
/// number of elements, or else the last few dimensions are one: no element takes parts of two rows.
Shape grouped_shape(const NpyArray& array, std::uint64_t each, const std::string& element) {
  Shape shape = array.shape;
  if (each == 1) return shape;
  if (array.is_complex && shape.size() > 1) {
    shape.pop_back();
    shape.back() *= 2;
  }
  while (shape.size() > 1 && shape.back() == 1) shape.pop_back();
  if (shape.empty()) shape.push_back(1);
  if (shape.back() % each == 0) {
    shape.back() /= each;
    if (shape.size() > 1 && shape.back() == 1) shape.pop_back();
    return shape;
  }
  const std::string found =
      formatted("{} {} numbers", shape.size() == 1 ? "it has" : "its rows have", shape.back());
  std::uint64_t numbers = 1;
  for (; !shape.empty() && numbers < each; shape.pop_back()) numbers *= shape.back();
  if (numbers != each) throw DataError{formatted("{}, and each {} takes {}", found, element, each)};
  return shape.empty() ? Shape{1} : shape;
}

/// The array is the elements' own bytes, as `Elements::save` writes those of mixed types.
bool holds_bytes_of(const ElementLayout& layout, const NpyArray& array) {
  if (array.scalar != Scalar::u8 || !layout.is_record()) return false;
  if (array.shape.size() < 2) return !layout.common_scalar();
  return layout.common_scalar() ? array.shape.back() == layout.size()
                                : array.shape.back() % layout.size() == 0;
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find_first_of(separators);
    parts.push_back(trimmed(text.substr(0, end)));
  }
  return parts;
}

Shape parse_sizes(std::string_view text, std::string_view separators, std::string_view what) {
  Shape sizes;
  for (const std::string_view part : split(text, separators)) {
    const auto size = parse_whole<std::uint64_t>(part);
    if (!size) {
      throw UsageError{formatted("{}: '{}' is no whole number from 0 to 2^64 - 1", what, part)};
    }
    sizes.push_back(*size);
  }
  return sizes;
}

Elements::Elements(ElementLayout layout, Shape shape, std::string bytes)
    : layout_{std::move(layout)}, shape_{std::move(shape)}, bytes_{std::move(bytes)} {}

Elements::Elements(ElementLayout layout, Shape shape)
    : layout_{std::move(layout)},
      shape_{std::move(shape)},
      bytes_(count_of({count_of(shape_), layout_.size()}), '\0') {}

template <class Visit>
void Elements::for_each_number(const Visit& visit) const {
  std::uint64_t position = 0;
  for (std::uint64_t start = 0; start < bytes_.size(); start += layout_.size()) {
    for (const auto& [scalar, offset] : layout_.leaves()) visit(position++, scalar, start + offset);
  }
}

Elements Elements::from_list(const ElementLayout& layout, std::string_view list) {
  const std::vector<std::string_view> words = split(list, ",");
  const std::size_t each = layout.leaves().size();
  if (words.size() % each != 0) {
    throw UsageError{
        formatted("there are {} numbers, and each {} takes {}", words.size(), layout.name(), each)};
  }
  Elements elements{layout, {words.size() / each}};
  elements.for_each_number([&](std::uint64_t position, Scalar scalar, std::uint64_t offset) {
    const auto number = parse_number(words[position], scalar);
    if (!number || !store_number(*number, scalar, elements.at(offset))) {
      throw UsageError{formatted("'{}' is no value of type {}", words[position], name_of(scalar))};
    }
  });
  return elements;
}

Elements Elements::from_array(const ElementLayout& layout, NpyArray array) {
  const std::size_t number_size = size_of(array.scalar);
  if ((layout.is_dense() && layout.common_scalar() == array.scalar) ||
      holds_bytes_of(layout, array)) {
    Shape shape = grouped_shape(array, layout.size() / number_size, layout.name());
    return {layout, std::move(shape), std::move(array.data)};
  }
  if (layout.name() == "void") return {layout, {array.data.size()}, std::move(array.data)};

  // Rows of four numbers may be 3-vectors with their padding.
  const bool is_padded = !layout.is_record() && layout.leaves().size() == 3 &&
                         array.shape.size() > 1 && array.shape.back() == 4;
  const std::uint64_t each = is_padded ? 4 : layout.leaves().size();
  Elements elements{layout, grouped_shape(array, each, layout.name())};
  const std::byte* numbers = std::as_bytes(std::span{array.data}).data();
  elements.for_each_number([&](std::uint64_t position, Scalar scalar, std::uint64_t offset) {
    if (is_padded) position += position / 3;
    const Number number = load_number(array.scalar, numbers + position * number_size);
    if (!store_from_file(number, scalar, elements.at(offset))) {
      throw DataError{formatted("it holds {}, and its number {}, {}, does not fit {}",
                                name_of(array.scalar), position, spelled_as(array.scalar, number),
                                name_of(scalar))};
    }
  });
  return elements;
}

void Elements::count_up() {
  for_each_number([this](std::uint64_t position, Scalar scalar, std::uint64_t offset) {
    if (is_floating(scalar)) {
      store_number(static_cast<double>(position), scalar, at(offset));
    } else {
      if (scalar == Scalar::boolean) position %= 2;
      std::memcpy(at(offset), &position, size_of(scalar));
    }
  });
}

void Elements::randomize(std::string_view seed) {
  // The standard fixes the output of these two, though not of its distributions.
  const std::vector<unsigned char> seed_bytes(seed.begin(), seed.end());
  std::seed_seq sequence(seed_bytes.begin(), seed_bytes.end());
  std::mt19937_64 random{sequence};
  for_each_number([&](std::uint64_t, Scalar scalar, std::uint64_t offset) {
    std::uint64_t bits = random();
    if (is_floating(scalar)) {
      const int digits = scalar == Scalar::f16 ? 11 : scalar == Scalar::f32 ? 24 : 53;
      store_number(std::ldexp(static_cast<double>(bits >> (64 - digits)), -digits), scalar,
                   at(offset));
    } else {
      if (scalar == Scalar::boolean) bits %= 2;
      std::memcpy(at(offset), &bits, size_of(scalar));
    }
  });
}

void Elements::print(std::ostream& out) const {
  const std::byte* start = std::as_bytes(std::span{bytes_}).data();
  for_each_number([&](std::uint64_t, Scalar scalar, std::uint64_t offset) {
    out << ' ' + spelled_as(scalar, load_number(scalar, start + offset));
  });
}

void Elements::save(const std::string& path) const {
  const std::optional<Scalar> common = layout_.common_scalar();
  const Scalar scalar = common.value_or(Scalar::u8);
  Shape shape = shape_;
  const std::uint64_t each = common ? layout_.leaves().size() : layout_.size();
  if (each > 1) shape.push_back(each);
  std::string packed;
  const bool needs_packing = common && !layout_.is_dense();
  if (needs_packing) {
    for_each_number([&](std::uint64_t, Scalar, std::uint64_t offset) {
      packed.append(bytes_, offset, size_of(scalar));
    });
  }
  os::replace_file(path, {npy_header(scalar, shape), needs_packing ? packed : bytes_});
}

}  // namespace koine::cli
