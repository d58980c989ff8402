// The cache, when writes fail or permissions are wrong.

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "runtime/program/cache.hpp"
#include "support/checks.hpp"
#include "support/hash.hpp"

namespace {

/// The disk takes this many more bytes, and then `when_disk_fills` is called.
std::size_t room_on_disk = SIZE_MAX;
void (*when_disk_fills)() = nullptr;

}  // namespace

// The linker sends the library's writes here.
extern "C" ssize_t __real_write(int file, const void* bytes, std::size_t size);
extern "C" [[gnu::visibility("default")]] ssize_t __wrap_write(int file, const void* bytes,
                                                               std::size_t size) {
  if (room_on_disk == 0) {
    when_disk_fills();
    return -1;
  }
  size = std::min(size, room_on_disk);
  if (room_on_disk != SIZE_MAX) room_on_disk -= size;
  return __real_write(file, bytes, size);
}

namespace koine::detail {
namespace {

/// How a process that does only `work` ends: 0, or the signal.
int ending_of(const std::function<void()>& work) {
  const pid_t child = ::fork();
  if (child == 0) {
    work();
    ::_exit(0);
  }
  int status = 0;
  ::waitpid(child, &status, 0);
  return WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

TEST_CASE("a write that is killed, or that fills the disk, leaves the old entry whole") {
  const testing::TemporaryFolder folder;
  const Cache cache{folder.path() + "/cache", 64 << 10};
  const std::string key = content_hash("key");
  cache.store(key, {.units = {{.code = "old"}}});
  const auto store = [&] { cache.store(key, {.units = {{.code = std::string(1000, 'n')}}}); };

  for (const std::size_t room : {0, 1, 32, 33, 500, 1090}) {
    const auto ending_when = [&](void (*fills)()) {
      return ending_of([&] {
        room_on_disk = room;
        when_disk_fills = fills;
        store();
      });
    };
    const std::uint64_t files = cache.info().entries;
    CHECK(ending_when([] { errno = ENOSPC; }) == 0);
    CHECK(cache.info().entries == files);
    CHECK(ending_when([] { std::raise(SIGKILL); }) == SIGKILL);
    CHECK(cache.find(key).value().units.at(0).code == "old");
  }
  CHECK(ending_of([&] {
          const rlimit small{100, 100};
          ::setrlimit(RLIMIT_FSIZE, &small);
          store();
        }) == 0);
  CHECK(cache.find(key).value().units.at(0).code == "old");

  // What the killed ones left behind counts against the limit, and is cleared.
  store();
  CHECK(cache.find(key).value().units.at(0).code.size() == 1000);
  CHECK(cache.info().size <= (64 << 10) / 16);
  cache.clear();
  CHECK(std::filesystem::is_empty(folder.path() + "/cache/" + key[0]));
}

TEST_CASE("a folder that others can write, or that cannot be made, is no cache") {
  const testing::TemporaryFolder folder;
  ::chmod(folder.path().c_str(), 0777);
  for (const std::string& path : {folder.path(), folder.write("file", "") + "/cache"}) {
    const Cache cache{path, 1 << 20};
    cache.store(content_hash(""), {});
    CHECK_FALSE(cache.find(content_hash("")).has_value());
  }
}

}  // namespace koine::detail
