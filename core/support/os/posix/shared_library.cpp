#include "support/os/shared_library.hpp"

#include <dlfcn.h>

#include <filesystem>

#include "support/formatted.hpp"
#include "support/os/posix/particulars.hpp"

namespace koine::os {

void SharedLibrary::try_to_open(const std::string& name) {
  handle_ = ::dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle_ != nullptr) {
    path_ = file_of_library(handle_, name);
    return;
  }
  // The reason names another file when a library that this one needs is the trouble.
  const std::string reason = ::dlerror();
  if (says_is_missing(reason, name)) missing_.push_back(name);
  failures_.push_back(reason.starts_with(name) ? reason : formatted("{}: {}", name, reason));
}

void* SharedLibrary::address_of(const char* symbol) const {
  return handle_ != nullptr ? ::dlsym(handle_, symbol) : nullptr;
}

bool is_library_loaded(const char* name) {
  return ::dlopen(name, RTLD_LAZY | RTLD_NOLOAD) != nullptr;
}

std::optional<std::string> loaded_library(const std::string& stem) {
  for (const std::string& path : loaded_libraries()) {
    if (std::filesystem::path{path}.filename().string().starts_with("lib" + stem)) return path;
  }
  return std::nullopt;
}

}  // namespace koine::os
