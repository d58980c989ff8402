// The codec and the cache.

#include <atomic>
#include <thread>

#include "module/codec.hpp"
#include "runtime/program/cache.hpp"
#include "support/checks.hpp"
#include "support/hash.hpp"
#include "support/os/files.hpp"

namespace koine::detail {
namespace {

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

}  // namespace koine::detail
