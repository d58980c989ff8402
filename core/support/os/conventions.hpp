#pragma once

// What differs between systems in name only.

namespace koine::os {

struct Conventions {
  char list_separator;  ///< Between the paths in a variable.
  const char* program_suffix;
  const char* library_path_variable;  ///< It adds folders to the search for libraries.
  const char* temporary_folder_variable;
  const char* own_opencl_driver;  ///< The file of Koine's platform.
  const char* opencl_vendors;     ///< Where OpenCL's drivers are listed.
  /// It has OpenCL's loader read another list. Empty if there is none.
  const char* opencl_vendors_variable;
};

extern const Conventions conventions;

}  // namespace koine::os
