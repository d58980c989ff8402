#pragma once

#include <map>
#include <string>
#include <string_view>

namespace koine::conformance {

/// The suite's `.cl` files by their paths from tests/conformance, so that it needs no files to run.
const std::map<std::string, std::string_view>& embedded_files();

}  // namespace koine::conformance
