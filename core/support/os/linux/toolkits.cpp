#include "support/os/linux/toolkits.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/os/files.hpp"

namespace koine::os {

std::vector<std::string> library_locations(const std::vector<std::string>& files,
                                           std::initializer_list<const char*> root_variables,
                                           const std::string& default_root) {
  std::vector<std::string> places;
  const auto add_under = [&](const std::string& root) {
    for (const char* folder : {"lib64", "lib"}) {
      for (const std::string& file : files)
        places.push_back(formatted("{}/{}/{}", root, folder, file));
    }
  };
  for (const char* variable : root_variables) {
    if (const auto root = environment(variable)) add_under(*root);
  }
  places.insert(places.end(), files.begin(), files.end());
  add_under(default_root);
  std::vector<std::string> roots = files_in(std::filesystem::path{default_root}.parent_path());
  std::ranges::sort(roots, [](const std::string& a, const std::string& b) {
    return ::strverscmp(a.c_str(), b.c_str()) > 0;
  });
  for (const std::string& root : roots) {
    if (root.starts_with(default_root + '-')) add_under(root);
  }
  return places;
}

}  // namespace koine::os
