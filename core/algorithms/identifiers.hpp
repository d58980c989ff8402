#pragma once

#include <set>
#include <string_view>

namespace koine::detail {

/// The identifiers in some OpenCL C, outside its comments and literals. They point into the text.
struct Identifiers {
  explicit Identifiers(std::string_view text);

  bool contains(std::string_view name) const {
    return in_code.contains(name) || in_directives.contains(name);
  }

  std::set<std::string_view> in_code;
  std::set<std::string_view> in_directives;
};

}  // namespace koine::detail
