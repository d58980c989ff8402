#include "support/opencl_drivers.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/environment.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace koine {
namespace {

/// `place` is a library, an `.icd` file that names one, or a folder of those.
void add_drivers_at(const std::filesystem::path& place, std::vector<OpenclDriver>& drivers) {
  std::error_code absent;
  if (is_directory(place, absent)) {
    for (const std::string& file : os::files_in(place)) {
      if (file.ends_with(".icd")) add_drivers_at(file, drivers);
    }
  } else if (place.extension() == ".icd") {
    const std::filesystem::path file =
        place.has_parent_path() ? place : opencl_vendors_folder / place;
    std::string line;
    std::getline(std::ifstream{file}, line);
    constexpr std::string_view bom = "\xEF\xBB\xBF";
    const std::string library{
        trimmed(std::string_view{line}.substr(line.starts_with(bom) ? bom.size() : 0))};
    drivers.push_back({file, library, library != line});
  } else if (!place.empty() && place != opencl_vendors_folder) {
    drivers.push_back({"", place});
  }
}

std::vector<OpenclDriver> drivers_at(const std::string& places) {
  std::vector<OpenclDriver> drivers;
  std::istringstream list{places};
  for (std::string place; std::getline(list, place, ':');) add_drivers_at(place, drivers);
  return drivers;
}

}  // namespace

bool OpenclDriver::is_koine() const {
  return std::filesystem::path{library}.filename().string().starts_with(own_opencl_driver);
}

std::vector<OpenclDriver> opencl_drivers_of_loader() {
  return drivers_at(environment("OCL_ICD_FILENAMES").value_or("") + ':' +
                    environment("OCL_ICD_VENDORS").value_or(opencl_vendors_folder));
}

std::vector<OpenclDriver> chosen_opencl_drivers() {
  const auto chosen = environment("KOINE_OPENCL_DRIVERS");
  std::vector<OpenclDriver> drivers = chosen ? drivers_at(*chosen) : opencl_drivers_of_loader();
  // The variables may have been set to show Koine alone.
  if (!drivers.empty() && std::ranges::all_of(drivers, &OpenclDriver::is_koine)) {
    drivers = drivers_at(opencl_vendors_folder);
  }
  std::erase_if(drivers, [](const OpenclDriver& driver) { return driver.is_koine(); });
  return drivers;
}

}  // namespace koine
