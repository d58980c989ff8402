#pragma once

// The names of kernel templates' instances, such as `axpy<double>`.

#include <string>
#include <string_view>

namespace koine {

inline bool is_instance_name(std::string_view name) { return name.find('<') != name.npos; }

/// What stands before the arguments.
inline std::string_view template_of(std::string_view instance) {
  return instance.substr(0, instance.find('<'));
}

/// Bytes beyond ASCII count too, since they may be letters.
inline bool is_word_byte(char c) {
  return c == '_' || c == '$' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') ||
         (c >= 'A' && c <= 'Z') || static_cast<unsigned char>(c) >= 0x80;
}

/// With one space after each comma and between two words, and no other.
inline std::string tidy_instance_name(std::string_view name) {
  std::string tidy;
  bool follows_space = false;
  for (const char c : name) {
    const bool is_space = c == ' ' || c == '\t';
    if (!is_space && !tidy.empty()) {
      // `- -1` is not `--1`.
      const bool would_join = (is_word_byte(tidy.back()) && is_word_byte(c)) ||
                              (tidy.back() == c && (c == '-' || c == '+'));
      if (tidy.back() == ',' || (follows_space && would_join)) tidy += ' ';
    }
    if (!is_space) tidy += c;
    follows_space = is_space;
  }
  return tidy;
}

/// Its words, joined by `_`: `axpy_double`. An identifier stays as it is.
inline std::string as_identifier(std::string_view name) {
  std::string words;
  bool follows_sign = false;
  for (const char c : name) {
    if (is_word_byte(c)) {
      if (follows_sign && !words.empty() && c != '_') words += '_';
      words += c;
    }
    follows_sign = !is_word_byte(c);
  }
  return words;
}

}  // namespace koine
