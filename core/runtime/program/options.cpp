#include <cmath>
#include <koine/program.hpp>
#include <optional>

#include "runtime/base/internals.hpp"
#include "support/instance_names.hpp"
#include "support/os/paths.hpp"

namespace koine {
namespace {

template <class Float>
std::string literal_of(Float value, std::string_view type, std::string_view suffix) {
  if (std::isnan(value)) return formatted("(({})NAN)", type);
  if (std::isinf(value)) return formatted("({}({})INFINITY)", value < 0 ? "-" : "", type);
  std::string digits = formatted("{}", value);
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  digits += suffix;
  return std::signbit(value) ? '(' + digits + ')' : digits;
}

}  // namespace

/// Words end at blanks outside quotes. A backslash protects a quote or a blank, and is otherwise
/// itself, as in a Windows path. Single quotes stay in a macro's value, where they make a
/// character.
BuildOptions::BuildOptions(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n\v\f";
  const auto is_blank = [&](char c) { return blanks.find(c) != std::string_view::npos; };
  std::optional<std::string> word;
  char quote = 0;
  bool keeps_quotes = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote == 0 && is_blank(c)) {
      if (word) add(*std::exchange(word, std::nullopt));
      continue;
    }
    if (!word) word.emplace();
    const char next = i + 1 < text.size() ? text[i + 1] : '\0';
    if (c == '\\' && quote != '\'' && (next == '"' || next == '\'' || is_blank(next))) {
      *word += text[++i];
    } else if (c == quote || (quote == 0 && (c == '"' || c == '\''))) {
      if (quote == 0) keeps_quotes = c == '\'' && word->find('=') != std::string::npos;
      quote = quote == 0 ? c : '\0';
      if (keeps_quotes) *word += c;
    } else {
      *word += c;
    }
  }
  if (quote != 0) {
    detail::fail(Error::Code::invalid_options, "a {} is not closed in the options: {}", quote,
                 text);
  }
  if (word) add(std::move(*word));
}

BuildOptions& BuildOptions::add(std::string word) {
  words_.push_back(std::move(word));
  return *this;
}

BuildOptions& BuildOptions::define(std::string_view name, std::string_view value) {
  return add(formatted("-D{}={}", name, value));
}

BuildOptions& BuildOptions::define(std::string_view name, float value) {
  return define(name, literal_of(value, "float", "f"));
}

BuildOptions& BuildOptions::define(std::string_view name, double value) {
  return define(name, literal_of(value, "double", ""));
}

BuildOptions& BuildOptions::include(const std::filesystem::path& folder) {
  return add("-I").add(folder.empty() ? "." : os::portable_text_of(folder));
}

BuildOptions& BuildOptions::instance(std::string_view name) {
  return add("-koine-instance=" + tidy_instance_name(name));
}

BuildOptions& BuildOptions::header(std::string name, std::string text) {
  headers_.push_back({std::move(name), std::move(text)});
  return *this;
}

}  // namespace koine
