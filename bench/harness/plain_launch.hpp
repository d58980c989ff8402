#pragma once

#include <variant>

#include "harness/bench.hpp"

namespace koine::bench {

/// Describes a buffer of random values. A kernel may read it as structs of them.
struct RandomArray {
  enum class Element : std::uint8_t { f32, i32, u8 };

  Element element = Element::f32;
  int count = 0;
  int bound = 1;  ///< The values are from 0 up to this.
};

inline RandomArray floats(int count) { return {RandomArray::Element::f32, count}; }
inline RandomArray ints(int count, int bound) { return {RandomArray::Element::i32, count, bound}; }
inline RandomArray bytes(int count) { return {RandomArray::Element::u8, count, 256}; }

/// A launch in one or two dimensions. Only a kernel with barriers is given a local size.
struct PlainLaunch {
  Range range;
  RandomArray result;  ///< The first argument.
  std::vector<std::variant<RandomArray, int, float>> inputs;
};

/// Lets the optimiser settle, checks that Koine and the baseline give the same result, then times
/// them. Koine chooses its local size, and the baseline gets the best of many. It frees all the
/// baseline's memory.
Figure compare_plain_launch(Bench& bench, const std::string& file, const std::string& name,
                            const PlainLaunch& launch);

}  // namespace koine::bench
