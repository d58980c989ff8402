// `KOINE_SYSTEM_ROOT` moves /sys and /dev, to look at a machine that was made up for a test.

#include "support/os/machine.hpp"

#include <fcntl.h>
#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/os/files.hpp"

namespace koine::os {
namespace {

struct Needs {
  const char* kernel_driver;
  const char* device_file;     ///< That programs must open; a prefix, where they are numbered.
  const char* for_containers;  ///< Docker's flags that pass the GPU in.
  const char* how_to_install;  ///< The kernel driver.
  const char* opencl_package;
};

const Needs& needs_of(const GpuVendor& vendor) {
  static constexpr Needs nvidia{
      "nvidia", "/dev/nvidiactl", "--gpus all",
      "NVIDIA's driver, 525 or later (nvidia-driver on Debian, `ubuntu-drivers install` on Ubuntu)",
      "nvidia-opencl-icd on Debian; NVIDIA's driver has it elsewhere"};
  static constexpr Needs amd{"amdgpu", "/dev/kfd", "--device /dev/kfd --device /dev/dri",
                             "the amdgpu module and its firmware (firmware-amd-graphics on Debian)",
                             "rocm-opencl-icd or mesa-opencl-icd"};
  static constexpr Needs intel{"i915 xe", "/dev/dri/renderD", "--device /dev/dri",
                               "a Linux kernel that is newer than the GPU, and its firmware",
                               "intel-opencl-icd"};
  if (vendor.pci_id == nvidia_gpus.pci_id) return nvidia;
  return vendor.pci_id == amd_gpus.pci_id ? amd : intel;
}

struct PciGpu {
  std::string address;        ///< Such as `0000:01:00.0`.
  std::string kernel_driver;  ///< Empty if none has taken it.
};

struct DeviceFile {
  std::string path;
  bool may_open = false;
  std::string group;  ///< That owns it.
};

std::filesystem::path under_system_root(const std::string& path) {
  return environment("KOINE_SYSTEM_ROOT").value_or("") + path;
}

/// An attribute of sysfs; empty if it cannot be read.
std::string attribute_at(const std::string& path) {
  try {
    return read_file(path, 4096);
  } catch (const std::system_error&) {
    return {};
  }
}

std::string group_of(const std::string& path) {
  struct stat status{};
  ::stat(path.c_str(), &status);
  group entry{};
  group* found = nullptr;
  std::array<char, 4096> room{};
  ::getgrgid_r(status.st_gid, &entry, room.data(), room.size(), &found);
  return found != nullptr ? found->gr_name : std::to_string(status.st_gid);
}

std::vector<PciGpu> pci_gpus(std::uint16_t vendor) {
  std::vector<PciGpu> gpus;
  for (const std::filesystem::path device : files_in(under_system_root("/sys/bus/pci/devices"))) {
    // Display controllers, and the accelerators that AMD's Instinct calls itself.
    const std::string kind = attribute_at(device / "class");
    if ((kind.starts_with("0x03") || kind.starts_with("0x12")) &&
        attribute_at(device / "vendor").starts_with(formatted("{:#06x}", vendor))) {
      std::error_code unbound;
      gpus.push_back({device.filename(),
                      std::filesystem::read_symlink(device / "driver", unbound).filename()});
    }
  }
  return gpus;
}

/// The files whose paths begin with `prefix`, such as `/dev/dri/renderD`.
std::vector<DeviceFile> device_files(const std::string& prefix) {
  const std::filesystem::path start = under_system_root(prefix);
  std::vector<DeviceFile> files;
  for (const std::string& path : files_in(start.parent_path())) {
    if (!path.starts_with(start.string())) continue;
    files.push_back(
        {path, ::faccessat(AT_FDCWD, path.c_str(), R_OK | W_OK, AT_EACCESS) == 0, group_of(path)});
  }
  return files;
}

}  // namespace

bool has_gpu_of(const GpuVendor& vendor) { return !pci_gpus(vendor.pci_id).empty(); }

bool may_reach_driver_of(const GpuVendor& vendor) {
  return std::ranges::any_of(device_files(needs_of(vendor).device_file), &DeviceFile::may_open);
}

std::optional<std::string> obstacle_in_system(const GpuVendor& vendor) {
  const std::vector<PciGpu> gpus = pci_gpus(vendor.pci_id);
  if (gpus.empty()) return std::nullopt;
  const Needs& needs = needs_of(vendor);
  const auto is_driven = [names = formatted(" {} ", needs.kernel_driver)](const PciGpu& gpu) {
    return names.find(' ' + gpu.kernel_driver + ' ') != std::string::npos;
  };
  if (std::ranges::none_of(gpus, is_driven)) {
    const auto& [address, driver] = gpus.front();
    return formatted("The {} GPU at {} has {}. Install {}, and restart.", vendor.name, address,
                     driver.empty()
                         ? "no kernel driver"
                         : "the kernel driver " + driver + ", which cannot run these kernels",
                     needs.how_to_install);
  }
  const std::vector<DeviceFile> files = device_files(needs.device_file);
  if (files.empty()) {
    return formatted(
        "The {} GPU has its kernel driver, but {} is missing. If this is a container, start it "
        "with {}.",
        vendor.name, needs.device_file, needs.for_containers);
  }
  if (std::ranges::any_of(files, &DeviceFile::may_open)) return std::nullopt;
  const auto& [path, may_open, group] = files.front();
  return formatted("This user has no permission to open {}, whose group is {}. {}", path, group,
                   group == "root"
                       ? "Ask an administrator to open it to users, with a udev rule."
                       : formatted("Run `sudo usermod -aG {} $USER`, and log in again.", group));
}

std::string system_driver_for(const GpuVendor& vendor) { return needs_of(vendor).how_to_install; }
std::string opencl_driver_for(const GpuVendor& vendor) { return needs_of(vendor).opencl_package; }

}  // namespace koine::os
