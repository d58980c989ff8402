#pragma once

// Environment variables. On Windows their values are given in UTF-8.

#include <optional>
#include <string>
#include <vector>

namespace koine::os {

/// Tells one that is set to nothing from one that is unset, which `environment` does not.
std::optional<std::string> variable(const char* name);

/// The paths in a list such as `PATH`, without the empty ones.
std::vector<std::string> paths_in(const std::string& list);

}  // namespace koine::os
