#include "support/os/vendors.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/os/conventions.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"
#include "support/os/windows/devices.hpp"
#include "support/os/windows/win32.hpp"
#include "support/text.hpp"

namespace koine::os {
namespace {

std::string last_part_of(const std::string& path) {
  return lower_case(text_of(path_of(path).filename()));
}

/// The folders of a toolkit's versions, such as `v12.10` or `6.2`, with the newest first.
std::vector<std::string> installed_versions(const char* under_program_files) {
  const auto programs = environment("ProgramFiles");
  if (!programs) return {};
  std::vector<std::string> roots = files_in(*programs + under_program_files);
  std::ranges::sort(roots, std::greater{}, [](const std::string& root) {
    const std::string name = last_part_of(root);
    char* rest = nullptr;
    const long major = std::strtol(&name[name.starts_with('v') ? 1 : 0], &rest, 10);
    return std::pair{major, *rest == '.' ? std::strtol(rest + 1, nullptr, 10) : 0};
  });
  return roots;
}

/// Under the roots that the variables name, wherever the system looks, and then in each version.
template <class FilesIn>
std::vector<std::string> toolkit_locations(std::initializer_list<const char*> root_variables,
                                           const std::vector<std::string>& usual_places,
                                           const char* under_program_files,
                                           const FilesIn& files_under) {
  std::vector<std::string> places;
  const auto add = [&](const std::vector<std::string>& more) {
    places.insert(places.end(), more.begin(), more.end());
  };
  for (const char* variable : root_variables) {
    if (const auto root = environment(variable)) add(files_under(*root));
  }
  add(usual_places);
  for (const std::string& root : installed_versions(under_program_files)) add(files_under(root));
  return places;
}

template <class FilesIn>
std::vector<std::string> rocm_locations(const std::vector<std::string>& usual_places,
                                        const FilesIn& files_under) {
  return toolkit_locations({"HIP_PATH", "ROCM_PATH"}, usual_places, R"(\AMD\ROCm)", files_under);
}

using Version = std::pair<int, int>;

/// `hiprtc0602.dll` is 6.2, and `hiprtc07013.dll` is 7.13. Any other file gives nothing.
std::optional<Version> hiprtc_version(const std::string& file) {
  constexpr std::string_view prefix = "hiprtc", suffix = ".dll";
  const std::string name = last_part_of(file);
  if (!name.starts_with(prefix) || !name.ends_with(suffix)) return std::nullopt;
  const std::string digits =
      name.substr(prefix.size(), name.size() - prefix.size() - suffix.size());
  if (digits.size() < 4 || digits.size() > 5 ||
      digits.find_first_not_of("0123456789") != std::string::npos)
    return std::nullopt;
  return Version{std::stoi(digits.substr(0, 2)), std::stoi(digits.substr(2))};
}

/// The newest is first.
std::vector<std::string> hiprtcs_in(const std::string& folder) {
  std::vector<std::string> files = files_in(folder);
  std::erase_if(files, [](const std::string& file) { return !hiprtc_version(file); });
  std::ranges::sort(files, std::greater{}, hiprtc_version);
  return files;
}

/// A value's name is the library, and its data is 0 unless the driver is turned off.
std::vector<RegisteredDriver> drivers_under_vendors_key() {
  HKEY key = nullptr;
  if (::RegOpenKeyExW(HKEY_LOCAL_MACHINE, LR"(SOFTWARE\Khronos\OpenCL\Vendors)", 0, KEY_READ,
                      &key) != ERROR_SUCCESS) {
    return {};
  }
  std::vector<RegisteredDriver> drivers;
  constexpr DWORD longest_name = 16383;
  std::wstring name(longest_name + 1, L'\0');
  for (DWORD i = 0;; ++i) {
    DWORD length = longest_name + 1;
    DWORD type = 0;
    DWORD is_off = 0;
    DWORD size = sizeof is_off;
    const LSTATUS status = ::RegEnumValueW(key, i, name.data(), &length, nullptr, &type,
                                           reinterpret_cast<BYTE*>(&is_off), &size);
    if (status != ERROR_SUCCESS && status != ERROR_MORE_DATA) break;
    if (status == ERROR_SUCCESS && type == REG_DWORD && is_off == 0) {
      drivers.push_back({conventions.opencl_vendors, narrowed({name.data(), length})});
    }
  }
  ::RegCloseKey(key);
  return drivers;
}

}  // namespace

constinit const Conventions conventions{
    .list_separator = ';',
    .program_suffix = ".exe",
    .library_path_variable = "PATH",
    .temporary_folder_variable = "TMP",
    .own_opencl_driver = "koine-icd.dll",
    .opencl_vendors = R"(HKEY_LOCAL_MACHINE\SOFTWARE\Khronos\OpenCL\Vendors)",
    .opencl_vendors_variable = ""};

VendorLibrary opencl_loader() {
  return {{"OpenCL.dll"}, "It comes with the graphics drivers of NVIDIA, AMD and Intel."};
}

VendorLibrary cuda_driver() {
  return {{"nvcuda.dll"}, "Install NVIDIA's current graphics driver."};
}

VendorLibrary hip_runtime() {
  const std::vector<std::string> files{"amdhip64_7.dll", "amdhip64_6.dll", "amdhip64.dll"};
  const auto files_under = [&](const std::string& root) {
    std::vector<std::string> paths = files;
    for (std::string& path : paths) path = text_of(path_of(root) / "bin" / path);
    return paths;
  };
  return {rocm_locations(files, files_under),
          "Install AMD's current graphics driver and its HIP SDK, or set HIP_PATH."};
}

std::vector<std::string> oclgrind_locations() { return {"oclgrind-rt-icd.dll"}; }

std::vector<RegisteredDriver> registered_opencl_drivers() {
  std::vector<RegisteredDriver> drivers;
  const auto add = [&](const RegisteredDriver& driver) {
    const auto same_case = [](const RegisteredDriver& known) { return lower_case(known.library); };
    if (std::ranges::count(drivers, same_case(driver), same_case) == 0) drivers.push_back(driver);
  };
  for (const GraphicsDevice& device : graphics_devices()) {
    for (const std::string& library : device.opencl_drivers)
      add({"the driver of " + device.id, library});
  }
  std::ranges::for_each(drivers_under_vendors_key(), add);
  return drivers;
}

const char* opencl_driver_for_cpus() { return "Intel's CPU runtime for OpenCL"; }

std::string nvrtc_file(int major_version) { return formatted("nvrtc64_{}0_0.dll", major_version); }

std::vector<std::string> nvrtc_files() { return {nvrtc_file(13), nvrtc_file(12)}; }

std::vector<std::string> nvrtc_locations() {
  const auto files_under = [](const std::string& root) {
    const std::filesystem::path programs = path_of(root) / "bin";
    return std::vector{text_of(programs / "x64" / nvrtc_file(13)),
                       text_of(programs / nvrtc_file(13)), text_of(programs / nvrtc_file(12))};
  };
  return toolkit_locations({"CUDA_HOME", "CUDA_PATH"}, nvrtc_files(),
                           R"(\NVIDIA GPU Computing Toolkit\CUDA)", files_under);
}

std::string nvrtc_builtins_file(int major_version, int minor_version) {
  return formatted("nvrtc-builtins64_{}{}.dll", major_version, minor_version);
}

std::vector<std::string> hiprtc_locations() {
  std::vector<std::string> in_path;
  for (const std::string& folder : paths_in(environment("PATH").value_or(""))) {
    if (path_of(folder).is_absolute())
      std::ranges::move(hiprtcs_in(folder), std::back_inserter(in_path));
  }
  in_path.emplace_back("hiprtc.dll");
  return rocm_locations(
      in_path, [](const std::string& root) { return hiprtcs_in(text_of(path_of(root) / "bin")); });
}

std::vector<std::string> hiprtc_of(const std::string& runtime, int major_version,
                                   int minor_version) {
  const std::string name = formatted("hiprtc{:02}{:02}.dll", major_version, minor_version);
  const std::string longer = formatted("hiprtc{:02}{:03}.dll", major_version, minor_version);
  const auto beside = [&](const std::string& file) {
    return text_of(path_of(runtime).replace_filename(file));
  };
  return {beside(name), beside(longer), name, longer};
}

}  // namespace koine::os
