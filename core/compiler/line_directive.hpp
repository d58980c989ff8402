#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/formatted.hpp"

namespace koine::compiler {

/// `#line N "file"` and its line end. Whatever bytes the name holds stay inside the string.
inline std::string line_directive(std::uint32_t line, std::string_view file) {
  std::string text = formatted("#line {} \"", line);
  for (const char character : file) {
    const auto byte = static_cast<unsigned char>(character);
    // A question mark could begin a trigraph.
    if (character == '"' || character == '\\' || character == '?') text += '\\';
    text += byte < ' ' || byte > '~' ? formatted("\\{:03o}", byte) : std::string{character};
  }
  return text + "\"\n";
}

}  // namespace koine::compiler
