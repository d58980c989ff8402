#include "support/os/posix/particulars.hpp"

#include <crt_externs.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <mach-o/dyld.h>
#include <pthread.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <thread>

#include "support/environment.hpp"
#include "support/os/exit.hpp"
#include "support/os/files.hpp"
#include "support/os/fork.hpp"
#include "support/os/thread.hpp"

namespace koine::os {
namespace {

std::string under_home(const char* folder) {
  const auto home = environment("HOME");
  return home ? *home + folder : "";
}

}  // namespace

char** environment_entries() { return *::_NSGetEnviron(); }

bool is_main_thread() { return ::pthread_main_np() != 0; }

unsigned usable_processors() { return std::max(std::thread::hardware_concurrency(), 1U); }

std::array<Descriptor, 2> socket_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) {
    throw_errno("cannot connect to another process");
  }
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  return {Descriptor{ends[0]}, Descriptor{ends[1]}};
}

Descriptor open_folder(const char* path) { return Descriptor{::open(path, O_RDONLY | O_CLOEXEC)}; }

timespec time_of_change(const struct stat& status) { return status.st_mtimespec; }

std::string user_cache_folder() { return under_home("/Library/Caches"); }
std::string user_data_folder() { return under_home("/Library/Application Support"); }

std::string find_own_binary() {
  static const char anchor = 0;
  Dl_info info{};
  if (::dladdr(&anchor, &info) == 0) return {};
  std::error_code ignored;
  return std::filesystem::canonical(info.dli_fname, ignored);
}

std::string file_of_library(void* /*handle*/, const std::string& name) {
  // The system's libraries are in the loader's cache, and have no files.
  std::error_code absent;
  const std::string file = std::filesystem::canonical(name, absent);
  return absent ? name : file;
}

bool says_is_missing(const std::string& reason, const std::string& /*name*/) {
  return reason.find("no such file") != std::string::npos &&
         reason.find("Library not loaded") == std::string::npos;
}

std::vector<std::string> loaded_libraries() {
  std::vector<std::string> paths;
  for (std::uint32_t i = 0; const char* path = ::_dyld_get_image_name(i); ++i) {
    paths.emplace_back(path);
  }
  return paths;
}

void fail_at_exit() {
  static std::once_flag once;
  static const Birthplace birthplace;
  std::call_once(once, [] {
    std::atexit([] {
      if (birthplace.is_inherited()) return;
      std::fflush(nullptr);
      std::_Exit(EXIT_FAILURE);
    });
  });
}

}  // namespace koine::os
