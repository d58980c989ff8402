#pragma once

// What POSIX leaves to each system. For this folder's source files only.

#include <sys/stat.h>

#include <array>
#include <string>
#include <vector>

#include "support/os/posix/descriptor.hpp"

namespace koine::os {

char** environment_entries();

bool is_main_thread();

/// Two connected sockets, which programs that this one starts do not inherit.
std::array<Descriptor, 2> socket_pair();

/// A descriptor to enter the folder by.
Descriptor open_folder(const char* path);

timespec time_of_change(const struct stat& status);

/// The executable or shared library that this function is linked into, with links resolved.
std::string find_own_binary();

/// The file that `dlopen` has loaded for `name`, with links resolved.
std::string file_of_library(void* handle, const std::string& name);

/// Whether `dlerror` means that there is no such file.
bool says_is_missing(const std::string& reason, const std::string& name);

std::vector<std::string> loaded_libraries();

}  // namespace koine::os
