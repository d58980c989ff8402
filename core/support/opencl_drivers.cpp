#include "support/opencl_drivers.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "support/environment.hpp"
#include "support/os/conventions.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"
#include "support/os/vendors.hpp"
#include "support/text.hpp"

namespace koine {
namespace {

std::string first_line_of(const std::filesystem::path& file) {
  std::string line;
  std::getline(std::ifstream{file, std::ios::binary}, line);
  return line;
}

/// `place` is a library, an `.icd` file that names one, a folder of those, or the system's list.
void add_drivers_at(const std::string& place, std::vector<OpenclDriver>& drivers) {
  const std::filesystem::path path = os::path_of(place);
  const std::filesystem::path vendors = os::path_of(os::conventions.opencl_vendors);
  std::error_code absent;
  if (is_directory(path, absent)) {
    for (const std::string& file : os::files_in(place)) {
      if (file.ends_with(".icd")) add_drivers_at(file, drivers);
    }
  } else if (path.extension() == ".icd") {
    const std::filesystem::path file = path.has_parent_path() ? path : vendors / path;
    const std::string line = first_line_of(file);
    constexpr std::string_view bom = "\xEF\xBB\xBF";
    const std::string library{
        trimmed(std::string_view{line}.substr(line.starts_with(bom) ? bom.size() : 0))};
    drivers.push_back({os::text_of(file), library, library != line});
  } else if (path == vendors) {
    for (const auto& [entry, library] : os::registered_opencl_drivers()) {
      drivers.push_back({entry, library});
    }
  } else {
    drivers.push_back({"", place});
  }
}

std::vector<OpenclDriver> drivers_at(const std::string& places) {
  std::vector<OpenclDriver> drivers;
  for (const std::string& place : os::paths_in(places)) add_drivers_at(place, drivers);
  return drivers;
}

}  // namespace

bool OpenclDriver::is_koine() const {
  return os::text_of(os::path_of(library).filename())
      .starts_with(os::conventions.own_opencl_driver);
}

std::string opencl_vendors_of_loader() {
  return environment(os::conventions.opencl_vendors_variable)
      .value_or(os::conventions.opencl_vendors);
}

std::vector<OpenclDriver> opencl_drivers_of_loader() {
  return drivers_at(environment("OCL_ICD_FILENAMES").value_or("") + os::conventions.list_separator +
                    opencl_vendors_of_loader());
}

std::vector<OpenclDriver> chosen_opencl_drivers() {
  const auto chosen = environment("KOINE_OPENCL_DRIVERS");
  std::vector<OpenclDriver> drivers = chosen ? drivers_at(*chosen) : opencl_drivers_of_loader();
  // The variables may have been set to show Koine alone.
  if (!drivers.empty() && std::ranges::all_of(drivers, &OpenclDriver::is_koine)) {
    drivers = drivers_at(os::conventions.opencl_vendors);
  }
  std::erase_if(drivers, [](const OpenclDriver& driver) { return driver.is_koine(); });
  return drivers;
}

}  // namespace koine
