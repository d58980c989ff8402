#pragma once

// CUDA's arrays, and filtering as the appendix "Texture Fetching" of its guide defines it.

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace koine::emulator {

struct Array {
  enum class Number : unsigned char { u8, i8, u16, i16, f16, f32 };

  std::array<std::size_t, 3> extents{};  ///< The depth of a 2-D array is 0.
  Number number = Number::u8;
  unsigned channels = 1;
  std::vector<std::byte> bytes;
  /// In place of `bytes`, rows that lie in a buffer.
  const std::byte* rows = nullptr;
  std::size_t row_pitch = 0;

  std::size_t number_size() const;
  std::size_t row_size() const { return extents[0] * channels * number_size(); }
};

struct Texture {
  /// In the order of CUDA's enumerators.
  enum class Addressing : unsigned char { wrap, clamp, mirror, border };

  std::weak_ptr<const Array> array;
  std::array<Addressing, 3> addressing{};
  bool is_normalized = false;
  bool is_linear = true;
  std::shared_ptr<const Array> own_array;  ///< If it describes a buffer.

  /// Integers are read as fractions. Channels that the array lacks are 0.
  std::array<float, 4> sample(const Array& pixels, const std::array<float, 3>& at) const;
};

}  // namespace koine::emulator
