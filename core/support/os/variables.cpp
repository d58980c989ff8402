#include "support/os/variables.hpp"

#include <sstream>

#include "support/os/conventions.hpp"

namespace koine::os {

std::vector<std::string> paths_in(const std::string& list) {
  std::vector<std::string> paths;
  std::istringstream parts{list};
  for (std::string path; std::getline(parts, path, conventions.list_separator);) {
    if (!path.empty()) paths.push_back(path);
  }
  return paths;
}

}  // namespace koine::os
