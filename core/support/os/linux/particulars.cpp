#include "support/os/posix/particulars.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sched.h>
#include <sys/socket.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <mutex>

#include "support/environment.hpp"
#include "support/os/exit.hpp"
#include "support/os/files.hpp"
#include "support/os/fork.hpp"
#include "support/os/thread.hpp"

namespace koine::os {

char** environment_entries() { return environ; }

bool is_main_thread() { return ::gettid() == ::getpid(); }

unsigned usable_processors() {
  cpu_set_t allowed;
  return ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

std::array<Descriptor, 2> socket_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_errno("cannot connect to another process");
  }
  return {Descriptor{ends[0]}, Descriptor{ends[1]}};
}

Descriptor open_folder(const char* path) { return Descriptor{::open(path, O_PATH | O_CLOEXEC)}; }

timespec time_of_change(const struct stat& status) { return status.st_mtim; }

std::string user_cache_folder() {
  if (const auto folder = environment("XDG_CACHE_HOME")) return *folder;
  if (const auto home = environment("HOME")) return *home + "/.cache";
  return {};
}

std::string user_data_folder() {
  if (const auto folder = environment("XDG_DATA_HOME")) return *folder;
  if (const auto home = environment("HOME")) return *home + "/.local/share";
  return {};
}

std::string find_own_binary() {
  static const char anchor = 0;
  Dl_info info{};
  link_map* map = nullptr;
  ::dladdr1(&anchor, &info, reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP);
  const bool is_library = map != nullptr && map->l_name[0] != '\0';
  std::error_code ignored;
  return std::filesystem::canonical(is_library ? map->l_name : "/proc/self/exe", ignored);
}

std::string file_of_library(void* handle, const std::string& /*name*/) {
  link_map* map = nullptr;
  ::dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  std::error_code ignored;
  return std::filesystem::canonical(map->l_name, ignored);
}

bool says_is_missing(const std::string& reason, const std::string& name) {
  return reason.starts_with(name + ':') && reason.ends_with(std::strerror(ENOENT));
}

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
  ::dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  return paths;
}

void fail_at_exit() {
  static std::once_flag once;
  static const Birthplace birthplace;
  std::call_once(once, [] {
    // The C library carries on with the other handlers when one of them calls `exit`.
    ::on_exit(
        [](int status, void*) {
          if (status == EXIT_SUCCESS && !birthplace.is_inherited()) std::exit(EXIT_FAILURE);
        },
        nullptr);
  });
}

}  // namespace koine::os
