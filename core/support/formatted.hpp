#pragma once

#include <fmt/core.h>

#include <string>

namespace koine {

std::string formatted_from(fmt::string_view pattern, fmt::format_args arguments);

/// `fmt::format`, with fmt's implementation compiled once and no shared library to ship.
template <class... Arguments>
std::string formatted(fmt::format_string<const Arguments&...> pattern,
                      const Arguments&... arguments) {
  return formatted_from(pattern, fmt::make_format_args(arguments...));
}

}  // namespace koine
