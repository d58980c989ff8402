#pragma once

#include <cstdint>
#include <string>

namespace koine::differential {

inline constexpr unsigned input_words = 64;
inline constexpr unsigned outputs_per_item = 8;

/// What stands once before any number of kernels.
std::string prelude();

/// `kernel void kSEED(global const ulong* in, global ulong* out)` and its own types and helpers. It
/// is well defined for any `input_words` words, and each work-item writes only its own outputs.
std::string generate_kernel(std::uint64_t seed);

}  // namespace koine::differential
