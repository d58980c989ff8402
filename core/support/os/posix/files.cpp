#include "support/os/files.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <random>

#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/os/posix/descriptor.hpp"
#include "support/os/posix/particulars.hpp"

namespace koine::os {
namespace {

void write_parts(const Descriptor& file, std::initializer_list<std::string_view> parts,
                 const std::string& path) {
  if (!file.is_open()) throw_errno("cannot write " + path);
  for (std::string_view rest : parts) {
    while (!rest.empty()) {
      const ssize_t written = ::write(file.get(), rest.data(), rest.size());
      if (written < 0 && errno != EINTR) throw_errno("cannot write " + path);
      if (written > 0) rest.remove_prefix(static_cast<std::size_t>(written));
    }
  }
}

// Found at load time: the loader's path may be relative to a folder that the program later leaves.
const bool own_binary_is_known = !own_binary_path().empty();

}  // namespace

std::string file_identity(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return {};
  const timespec changed = time_of_change(status);
  return formatted("{}:{}:{}.{}", status.st_ino, status.st_size, changed.tv_sec, changed.tv_nsec);
}

std::string read_file(const std::string& path, std::uint64_t limit) {
  const auto too_large = [&] {
    return std::system_error{std::make_error_code(std::errc::file_too_large),
                             formatted("cannot read {} (the limit is {} bytes)", path, limit)};
  };
  const Descriptor file{::open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  struct stat status{};
  if (!file.is_open() || ::fstat(file.get(), &status) != 0) throw_errno("cannot read " + path);
  const auto expected = S_ISREG(status.st_mode) ? static_cast<std::size_t>(status.st_size) : 0;
  if (expected > limit) throw too_large();

  std::string bytes(expected + 1, '\0');
  for (std::size_t used = 0;;) {
    if (used == bytes.size()) bytes.resize(std::max<std::size_t>(2 * used, 4096));
    const ssize_t got = ::read(file.get(), bytes.data() + used, bytes.size() - used);
    if (got < 0 && errno != EINTR) throw_errno("cannot read " + path);
    if (got == 0) {
      bytes.resize(used);
      return bytes;
    }
    if (got > 0) used += static_cast<std::size_t>(got);
    if (used > limit) throw too_large();
  }
}

void replace_file(const std::string& path, std::initializer_list<std::string_view> parts,
                  Readers readers) {
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) {
    write_parts(Descriptor{::open(path.c_str(), O_WRONLY | O_CLOEXEC)}, parts, path);
    return;
  }

  // Writing past this limit would not fail but end the process, by SIGXFSZ.
  rlimit largest{RLIM_INFINITY, RLIM_INFINITY};
  ::getrlimit(RLIMIT_FSIZE, &largest);
  std::uint64_t size = 0;
  for (const std::string_view part : parts) size += part.size();
  if (size > largest.rlim_cur) {
    throw std::system_error{std::make_error_code(std::errc::file_too_large),
                            "cannot write " + path};
  }

  std::error_code vanished;
  std::filesystem::path target = std::filesystem::canonical(path, vanished);
  if (vanished) target = path;
  std::random_device random;
  const std::string temporary =
      target.parent_path() / formatted(".koine-{:08x}{:08x}.tmp", random(), random());
  const Descriptor file{::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                               readers == Readers::owner_only ? 0600 : 0666)};
  try {
    write_parts(file, parts, path);
    if (exists && readers == Readers::as_usual) ::fchmod(file.get(), old.st_mode & 0777);
    // Network file systems report a full disk only when a descriptor is closed.
    if (::close(::fcntl(file.get(), F_DUPFD_CLOEXEC, 0)) != 0 ||
        ::rename(temporary.c_str(), target.c_str()) != 0) {
      throw_errno("cannot write " + path);
    }
  } catch (...) {
    if (file.is_open()) ::unlink(temporary.c_str());
    throw;
  }
}

void check_can_write_in(const std::string& folder) {
  std::string path = folder + "/koine-XXXXXX";
  const Descriptor file{::mkostemp(path.data(), O_CLOEXEC)};
  if (file.is_open()) ::unlink(path.c_str());
  write_parts(file, {std::string(std::size_t{64} << 10, ' ')}, "in " + folder);
}

bool make_private_folder(const std::string& path) {
  std::error_code ignored;
  std::filesystem::create_directories(std::filesystem::path{path}.parent_path(), ignored);
  ::mkdir(path.c_str(), 0700);
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == ::geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

std::string temporary_folder() { return environment("TMPDIR").value_or("/tmp"); }

std::string own_binary_path() {
  // Never destroyed: programs may be built from static destructors.
  static const auto& path = *new std::string{find_own_binary()};
  return path;
}

}  // namespace koine::os
