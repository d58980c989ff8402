#include "cli/npy.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <optional>

#include "cli/command.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

namespace koine::cli {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

/// In the order of `Scalar`.
constexpr std::array<std::string_view, 12> npy_types{"b1", "i1", "u1", "i2", "u2", "i4",
                                                     "u4", "i8", "u8", "f2", "f4", "f8"};

/// The Python dictionary at the start of a file.
class NpyHeader {
 public:
  explicit NpyHeader(std::string_view text) : rest_{text} {
    expect("{");
    while (!take("}")) {
      const std::string_view key = quoted();
      expect(":");
      if (key == "descr") {
        if (take("[")) {
          throw DataError{
              "it holds records; save numbers, or a row of bytes for each record with "
              "view('u1').reshape(len(a), -1)"};
        }
        type = quoted();
      } else if (key == "fortran_order") {
        is_fortran = take("True");
        if (!*is_fortran) expect("False");
      } else if (key == "shape") {
        shape = tuple();
      } else {
        refuse();
      }
      take(",");
    }
    if (!type || !is_fortran || !shape) refuse();
  }

  std::optional<std::string_view> type;
  std::optional<bool> is_fortran;
  std::optional<Shape> shape;

 private:
  [[noreturn]] static void refuse() { throw DataError{"its header is damaged"}; }

  bool take(std::string_view token) {
    rest_ = trimmed(rest_);
    const bool found = rest_.starts_with(token);
    if (found) rest_.remove_prefix(token.size());
    return found;
  }

  void expect(std::string_view token) {
    if (!take(token)) refuse();
  }

  std::string_view quoted() {
    const std::string_view quote = take("\"") ? "\"" : "'";
    if (quote == "'") expect(quote);
    const std::string_view text = rest_.substr(0, rest_.find(quote));
    rest_.remove_prefix(text.size());
    expect(quote);
    return text;
  }

  Shape tuple() {
    Shape extents;
    expect("(");
    while (!take(")")) {
      const auto [end, failure] =
          std::from_chars(rest_.data(), rest_.data() + rest_.size(), extents.emplace_back());
      if (failure != std::errc{} || extents.size() > 64) refuse();
      rest_ = {end, rest_.data() + rest_.size()};
      take("L");
      take(",");
    }
    return extents;
  }

  std::string_view rest_;
};

/// Reorders items whose first index is fastest.
std::string from_fortran_order(const std::string& data, const Shape& shape, std::size_t item_size) {
  std::string result(data.size(), '\0');
  Shape strides(shape.size());
  std::exclusive_scan(shape.begin(), shape.end(), strides.begin(), std::uint64_t{item_size},
                      std::multiplies{});
  Shape index(shape.size());
  std::uint64_t from = 0;
  for (std::uint64_t to = 0; to < data.size(); to += item_size) {
    data.copy(&result[to], item_size, from);
    for (std::size_t d = shape.size(); d-- > 0;) {
      from += strides[d];
      if (++index[d] < shape[d]) break;
      from -= std::exchange(index[d], 0) * strides[d];
    }
  }
  return result;
}

/// Cuts the header's text from the start of the file, leaving the data.
std::string take_npy_header(std::string& bytes) {
  if (bytes.starts_with("PK"))
    throw DataError{"it is an .npz archive; save one array with np.save"};
  if (!bytes.starts_with(npy_magic)) throw DataError{"it is no .npy file"};
  const std::size_t length_at = npy_magic.size() + 2;
  if (bytes.size() < length_at + 4) throw DataError{"it is cut short"};
  const int version = static_cast<unsigned char>(bytes[npy_magic.size()]);
  if (version < 1 || version > 3)
    throw DataError{formatted("its version, {}, is unknown", version)};
  std::uint32_t length = 0;
  const std::size_t length_size = version == 1 ? 2 : 4;
  std::memcpy(&length, &bytes[length_at], length_size);
  const std::size_t start = length_at + length_size;
  if (length > bytes.size() - start) throw DataError{"it is cut short"};
  std::string text = bytes.substr(start, length);
  bytes.erase(0, start + length);
  return text;
}

}  // namespace

std::uint64_t count_of(const Shape& shape) {
  constexpr std::uint64_t most = std::uint64_t{1} << 48;
  if (std::ranges::count(shape, 0) > 0) return 0;
  std::uint64_t count = 1;
  for (const std::uint64_t extent : shape) {
    if (extent > most / count) throw DataError{"the shape is too large for any memory"};
    count *= extent;
  }
  return count;
}

NpyArray parse_npy(std::string bytes) {
  const std::string header_text = take_npy_header(bytes);
  const NpyHeader header{header_text};
  std::string_view type = *header.type;
  const bool is_big_endian = type.starts_with('>');
  if (type.find_first_of("<>|=") == 0) type.remove_prefix(1);
  const std::size_t parts = type == "c8" || type == "c16" ? 2 : 1;
  if (parts == 2) type = type == "c8" ? "f4" : "f8";
  const auto known = std::ranges::find(npy_types, type);
  if (known == npy_types.end()) {
    throw DataError{formatted("its type, '{}', is no number that a kernel has", *header.type)};
  }

  NpyArray array{static_cast<Scalar>(known - npy_types.begin()), *header.shape, std::move(bytes)};
  const std::size_t size = size_of(array.scalar);
  const std::uint64_t expected = count_of(array.shape) * parts * size;
  if (array.data.size() != expected) {
    throw DataError{formatted("it {}: its shape needs {} bytes of data, and it has {}",
                              array.data.size() < expected ? "is cut short" : "is too long",
                              expected, array.data.size())};
  }
  if (is_big_endian) {
    for (std::size_t at = 0; at < expected; at += size) {
      std::reverse(&array.data[at], &array.data[at] + size);
    }
  }
  if (*header.is_fortran) array.data = from_fortran_order(array.data, array.shape, parts * size);
  array.is_complex = parts == 2;
  if (array.is_complex) array.shape.push_back(2);
  return array;
}

std::string npy_header(Scalar scalar, const Shape& shape) {
  constexpr std::size_t alignment = 64;
  std::string text =
      formatted("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                size_of(scalar) == 1 ? '|' : '<', npy_types.at(static_cast<std::size_t>(scalar)),
                joined(shape, ", ", [](std::uint64_t extent) { return std::to_string(extent); }),
                shape.size() == 1 ? "," : "");
  const std::size_t before = npy_magic.size() + 4;
  text.append(alignment - 1 - (before + text.size()) % alignment, ' ') += '\n';
  const std::string version_and_length{1, 0, static_cast<char>(text.size() & 0xFF),
                                       static_cast<char>(text.size() >> 8)};
  return std::string{npy_magic} + version_and_length + text;
}

}  // namespace koine::cli
