#pragma once

// Which OpenCL drivers are installed, as the ICD loader would find them. Nothing is loaded.

#include <string>
#include <vector>

namespace koine {

inline constexpr const char* opencl_vendors_folder = "/etc/OpenCL/vendors";
inline constexpr const char* own_opencl_driver = "libkoine-icd.so";

struct OpenclDriver {
  std::string file;     ///< The `.icd` file that names it, if one does.
  std::string library;  ///< Empty if that file names none.
  /// The file has a BOM, a carriage return or spaces, which the loader takes for part of the name.
  bool is_misread = false;

  bool is_koine() const;
};

/// Those of `OCL_ICD_FILENAMES`, then those of `OCL_ICD_VENDORS` or the system's folder.
std::vector<OpenclDriver> opencl_drivers_of_loader();

/// Those that Koine's OpenCL back end is to use, which `KOINE_OPENCL_DRIVERS` may name instead.
/// Koine's own is never among them.
std::vector<OpenclDriver> chosen_opencl_drivers();

}  // namespace koine
