#pragma once

// NumPy's .npy files.

#include <cstddef>
#include <cstdint>
#include <koine/signature.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace koine::cli {

using Shape = std::vector<std::uint64_t>;

struct NpyArray {
  Scalar scalar = Scalar::u8;
  Shape shape;       ///< Complex numbers add a last dimension of 2.
  std::string data;  ///< Little-endian, last index fastest.
  bool is_complex = false;
};

/// Takes versions 1 to 3, either byte order and either layout. Throws `DataError` for anything
/// else.
NpyArray parse_npy(std::string bytes);

/// What goes before the data.
std::string npy_header(Scalar scalar, const Shape& shape);

/// The product of the extents; throws `DataError` if it is absurdly large.
std::uint64_t count_of(const Shape& shape);

}  // namespace koine::cli
