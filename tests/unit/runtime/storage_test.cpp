// The codec and the cache.

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "module/codec.hpp"
#include "runtime/program/cache.hpp"
#include "support/checks.hpp"
#include "support/hash.hpp"
#include "support/os/files.hpp"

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

module::Module sample_module() {
  module::Kernel kernel{.signature = {.name = "k", .required_group_size = {{1, 2, 300}}},
                        .variants = {{.symbol = "s", .conditions = {{.value = UINT64_MAX}}}}};
  return {.target = "t", .units = {{.code = std::string{"\0\xD7\xA2", 3}}}, .kernels = {kernel}};
}

}  // namespace

TEST_CASE("a module survives encoding, and no shorter part of it is taken for one") {
  const std::string bytes = encode(sample_module());
  const module::Module back = module::decode_module(bytes);
  CHECK(back.units.at(0).code == sample_module().units[0].code);
  CHECK(back.kernels.at(0).signature.required_group_size->at(2) == 300);
  CHECK(back.kernels.at(0).variants.at(0).conditions.at(0).value == UINT64_MAX);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    CHECK_THROWS_AS(module::decode_module(bytes.substr(0, size)), module::Malformed);
  }
  CHECK_THROWS_AS(module::decode_request(bytes), module::Malformed);
}

TEST_CASE("the cache misses when an entry is damaged or a dependency has changed") {
  using Kind = module::Dependency::Kind;
  const testing::TemporaryFolder folder;
  const Cache cache{folder.path() + "/cache", 1 << 20};
  const std::string key = content_hash("key");
  const std::string tool = folder.write("tool", "1");
  module::Module module = sample_module();
  module.dependencies = {{Kind::contents, folder.write("a.h", "a"), content_hash("a")},
                         {Kind::absent, folder.path() + "/b.h", ""},
                         {Kind::tool, tool, os::file_identity(tool)}};
  cache.store(key, module);
  REQUIRE(cache.find(key).has_value());
  const std::string entry = folder.path() + "/cache/" + key[0] + '/' + key;

  SUBCASE("include") { folder.write("a.h", "b"); }
  SUBCASE("include gone") { std::filesystem::remove(folder.path() + "/a.h"); }
  SUBCASE("new include") { folder.write("b.h", ""); }
  SUBCASE("tool") { folder.write("tool", "22"); }
  SUBCASE("cut short") { std::filesystem::resize_file(entry, 10); }
  SUBCASE("cleared") { cache.clear(); }
  SUBCASE("one bit") {
    std::string bytes = os::read_file(entry);
    bytes.back() ^= 1;
    os::replace_file(entry, {bytes});
  }
  CHECK_FALSE(cache.find(key).has_value());
}

TEST_CASE("the cache keeps its limit and its entries whole under many writers") {
  const testing::TemporaryFolder folder;
  const Cache cache{folder.path() + "/cache", 64 << 10};
  std::atomic<int> wrong = 0;
  const auto store_many = [&] {
    for (int i = 0; i < 200; ++i) {
      const std::string code = std::to_string(i) + std::string(900, 'x');
      cache.store(content_hash(code), {.units = {{.code = code}}});
      const auto found = cache.find(content_hash(code));
      if (found && found->units.at(0).code != code) ++wrong;
    }
  };
  {
    const std::jthread a{store_many}, b{store_many}, c{store_many};
  }
  store_many();
  CHECK(wrong == 0);
  CHECK(cache.info().entries > 16);
  CHECK(cache.info().size <= 64 << 10);
}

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
