#pragma once

// Stored bytes put together by hand, from docs/kbin.md.

#include <cstdint>
#include <string>

namespace koine::testing {

inline std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

inline std::string tagged(std::uint64_t tag, std::uint64_t number) {
  return varint(tag << 3) + varint(number);
}

/// Text, or a message.
inline std::string tagged(std::uint64_t tag, const std::string& bytes) {
  return varint(tag << 3 | 2) + varint(bytes.size()) + bytes;
}

}  // namespace koine::testing
