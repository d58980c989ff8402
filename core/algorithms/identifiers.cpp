#include "algorithms/identifiers.hpp"

#include <algorithm>

namespace koine::detail {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_in_word(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Of the word, comment, literal, escaped line end or single character that the text begins with.
std::size_t first_token_size(std::string_view text) {
  if (is_in_word(text[0])) return std::ranges::find_if_not(text, is_in_word) - text.begin();
  if (text.starts_with("//")) return text.find('\n');
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size()) + 2;
  if (text.starts_with("\\\r\n")) return 3;
  if (text.starts_with("\\\n")) return 2;
  if (text[0] != '"' && text[0] != '\'') return 1;
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
    end += text[end] == '\\' ? 2 : 1;
  }
  return end + 1;
}

}  // namespace

Identifiers::Identifiers(std::string_view text) {
  for (bool is_directive = false; !text.empty();) {
    const std::string_view token = text.substr(0, first_token_size(text));
    text.remove_prefix(token.size());
    if (token == "#" || token.ends_with('\n'))
      is_directive = token == "#" || (is_directive && token[0] == '\\');
    if (is_in_word(token[0]) && !is_digit(token[0])) {
      (is_directive ? in_directives : in_code).insert(token);
    }
  }
}

}  // namespace koine::detail
