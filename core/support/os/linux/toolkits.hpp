#pragma once

#include <initializer_list>
#include <string>
#include <vector>

namespace koine::os {

/// Where to look for a toolkit's library: under the folders that `root_variables` name, wherever
/// the system's loader looks, under `default_root`, and last under its versions, such as
/// `/opt/rocm-6.3.0`.
std::vector<std::string> library_locations(const std::vector<std::string>& files,
                                           std::initializer_list<const char*> root_variables,
                                           const std::string& default_root);

}  // namespace koine::os
