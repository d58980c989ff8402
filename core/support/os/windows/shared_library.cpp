#include "support/os/shared_library.hpp"

#include "support/os/windows/win32.hpp"

#include <psapi.h>

#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/os/paths.hpp"
#include "support/text.hpp"

namespace koine::os {
namespace {

/// Windows's usual search for a bare name, but that it leaves out the working folder, where anybody
/// may have put a file. Empty if there is none.
std::filesystem::path locate(const std::string& name) {
  const std::filesystem::path given = path_of(name);
  std::error_code absent;
  if (given.has_parent_path()) return exists(given, absent) ? absolute(given, absent) : "";
  if (const HMODULE loaded = ::GetModuleHandleW(given.c_str()))
    return path_of(file_of_module(loaded));

  std::vector<std::filesystem::path> folders{
      path_of(file_of_module(nullptr)).parent_path(),
      filled_by([](wchar_t* buffer, DWORD size) { return ::GetSystemDirectoryW(buffer, size); })};
  for (const std::string& folder : paths_in(environment("PATH").value_or(""))) {
    folders.push_back(path_of(folder));
  }
  for (const std::filesystem::path& folder : folders) {
    if (folder.is_absolute() && exists(folder / given, absent)) return folder / given;
  }
  return {};
}

std::string reason_not_to_load(DWORD error) {
  switch (error) {
    case ERROR_MOD_NOT_FOUND: return "a library that it needs is missing";
    case ERROR_BAD_EXE_FORMAT: return "it is damaged, or no library for this kind of processor";
    default: return reason_for(error);
  }
}

}  // namespace

void SharedLibrary::try_to_open(const std::string& name) {
  std::filesystem::path file = locate(name);
  if (file.empty()) {
    missing_.push_back(name);
    failures_.push_back(name + ": not found");
    return;
  }
  // A damaged library would otherwise bring up a dialog. What it needs is looked for beside it.
  DWORD mode = 0;
  ::SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
  const HMODULE module =
      ::LoadLibraryExW(file.make_preferred().c_str(), nullptr, LOAD_WITH_ALTERED_SEARCH_PATH);
  const DWORD error = ::GetLastError();
  ::SetThreadErrorMode(mode, nullptr);
  handle_ = module;
  if (module != nullptr) {
    path_ = file_of_module(module);
  } else {
    failures_.push_back(formatted("{}: {}", name, reason_not_to_load(error)));
  }
}

void* SharedLibrary::address_of(const char* symbol) const {
  if (handle_ == nullptr) return nullptr;
  return reinterpret_cast<void*>(::GetProcAddress(static_cast<HMODULE>(handle_), symbol));
}

bool is_library_loaded(const char* name) {
  return ::GetModuleHandleW(widened(name).c_str()) != nullptr;
}

std::optional<std::string> loaded_library(const std::string& stem) {
  std::vector<HMODULE> modules;
  for (std::size_t count = 64; count != modules.size();) {
    modules.resize(count);
    DWORD size = 0;
    ::EnumProcessModules(::GetCurrentProcess(), modules.data(),
                         static_cast<DWORD>(count * sizeof(HMODULE)), &size);
    count = size / sizeof(HMODULE);
  }
  for (const HMODULE module : modules) {
    std::string path = file_of_module(module);
    if (lower_case(text_of(path_of(path).filename())).starts_with(stem)) return path;
  }
  return std::nullopt;
}

}  // namespace koine::os
