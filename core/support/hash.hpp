#pragma once

#include <string>
#include <string_view>

namespace koine {

inline constexpr std::size_t content_hash_size = 32;

/// 128 bits as hexadecimal digits. It detects change and damage, not forgery.
std::string content_hash(std::string_view bytes);

}  // namespace koine
