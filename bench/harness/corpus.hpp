#pragma once

// The plain kernels of `kernels/shapes.cl`, and how each is launched.

#include <array>
#include <koine/koine.hpp>
#include <variant>
#include <vector>

namespace koine::bench {

/// Describes a buffer of random values. A kernel may read it as structs of them.
struct RandomArray {
  enum class Element : std::uint8_t { f32, i32, u8 };

  Element element = Element::f32;
  int count = 0;
  int bound = 1;  ///< The values are from 0 up to this.

  std::size_t size() const {
    return static_cast<std::size_t>(count) * (element == Element::u8 ? 1 : 4);
  }
  /// The kernel that fills it, from a seed and a bound.
  const char* filler() const {
    constexpr std::array names{"random_floats", "random_ints", "random_bytes"};
    return names.at(static_cast<std::size_t>(element));
  }
};

/// A launch in one or two dimensions. Only a kernel with barriers is given a local size.
struct PlainLaunch {
  Range range;
  RandomArray result;  ///< The first argument.
  std::vector<std::variant<RandomArray, int, float>> inputs;
};

enum class Size : std::uint8_t { small, medium, large };

struct CorpusKernel {
  const char* name;
  /// By `Size`. A large launch's arrays are about as long as its `int` indices allow, unless it
  /// would then take over 0.1 s.
  std::array<int, 3> sizes;
  PlainLaunch (*launch)(int n);
};

extern const std::vector<CorpusKernel> corpus;

/// Gives the array the same values whenever it is the argument at that position.
void fill_randomly(const Queue& queue, const Program& shapes, const Buffer<std::byte>& buffer,
                   const RandomArray& array, int position);

}  // namespace koine::bench
