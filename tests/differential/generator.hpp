#pragma once

#include <cstdint>
#include <string>

namespace koine::differential {

inline constexpr unsigned input_words = 64;
inline constexpr unsigned words_per_item = 4;
inline constexpr unsigned aliased_words = 3;
inline constexpr unsigned room_per_item = 64;  ///< In words.

/// What stands once before any number of kernels. The reference is built with `-DREFERENCE`.
std::string prelude();

/// `kernel void kSEED(in, out, other, seen, room)`, with its own types, tables and helpers. All
/// five are `global ulong*`, and the kernel is well defined whatever they hold.
///
/// It reads `input_words` of `in`. Work-item N has `words_per_item` words of `out` to itself, from
/// N times that many. From the same place it reads and writes `aliased_words` of `other`, and reads
/// as many of `seen`, so those two may point into `out`. What it leaves in `room` is no result.
std::string generate_kernel(std::uint64_t seed);

}  // namespace koine::differential
