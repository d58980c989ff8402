#include "support/os/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace koine::os {

SharedLibrary::SharedLibrary(const char* override_variable, const std::vector<std::string>& names)
    : variable_{override_variable} {
  const auto chosen = environment(override_variable);
  for (const std::string& name : chosen ? std::vector{*chosen} : names) {
    handle_ = ::dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (handle_ != nullptr) {
      link_map* map = nullptr;
      ::dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map));
      std::error_code ignored;
      path_ = std::filesystem::canonical(map->l_name, ignored);
      return;
    }
    // The reason names another file when a library that this one needs is the trouble.
    const std::string reason = ::dlerror();
    if (reason.starts_with(name + ':') && reason.ends_with(std::strerror(ENOENT)))
      missing_.push_back(name);
    failures_.push_back(reason.starts_with(name) ? reason : formatted("{}: {}", name, reason));
  }
}

std::string SharedLibrary::explain_absence(const std::string& what) const {
  std::string text = formatted("{} could not be opened ({} names its file):", what, variable_);
  if (!missing_.empty()) text += "\n  not found: " + joined(missing_, ", ");
  for (const std::string& failure : failures_) {
    const auto is_about = [&](const std::string& name) { return failure.starts_with(name + ':'); };
    if (std::ranges::none_of(missing_, is_about)) text += "\n  " + failure;
  }
  return text;
}

void* SharedLibrary::address_of(const char* symbol) const {
  return handle_ != nullptr ? ::dlsym(handle_, symbol) : nullptr;
}

bool is_library_loaded(const char* name) {
  return ::dlopen(name, RTLD_LAZY | RTLD_NOLOAD) != nullptr;
}

std::optional<std::string> loaded_library(const std::string& stem) {
  std::vector<std::string> paths;
  ::dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  for (const std::string& path : paths) {
    if (std::filesystem::path{path}.filename().string().starts_with(stem)) return path;
  }
  return std::nullopt;
}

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
