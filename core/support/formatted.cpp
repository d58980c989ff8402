#define FMT_HEADER_ONLY
#include "support/formatted.hpp"

#include <fmt/format.h>

namespace koine {

std::string formatted_from(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

}  // namespace koine
