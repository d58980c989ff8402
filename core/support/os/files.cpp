#include "support/os/files.hpp"

#include <algorithm>

#include "support/os/paths.hpp"

namespace koine::os {

std::vector<std::string> files_in(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code failure;
  for (std::filesystem::directory_iterator it{path_of(folder), failure}, end; !failure && it != end;
       it.increment(failure)) {
    paths.push_back(text_of(it->path()));
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace koine::os
