#pragma once

// Which OpenCL drivers are installed, as the ICD loader would find them. Nothing is loaded.

#include <string>
#include <vector>

namespace koine {

struct OpenclDriver {
  std::string file;     ///< The `.icd` file or registry key that names it, if one does.
  std::string library;  ///< Empty if that file names none.
  /// The file has a BOM, a carriage return or spaces, which the loader takes for part of the name.
  bool is_misread = false;

  bool is_koine() const;
};

/// `OCL_ICD_VENDORS` where the loader reads that, or else the system's list.
std::string opencl_vendors_of_loader();

/// Those of `OCL_ICD_FILENAMES`, then those listed there.
std::vector<OpenclDriver> opencl_drivers_of_loader();

/// Those that Koine's OpenCL back end is to use, which `KOINE_OPENCL_DRIVERS` may name instead.
/// Koine's own is never among them.
std::vector<OpenclDriver> chosen_opencl_drivers();

}  // namespace koine
