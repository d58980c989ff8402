// Precompiled algorithms, on the device that KOINE_BACKEND and KOINE_DEVICE choose.

#include "set_up.hpp"

namespace koine::deployment {

TEST_SUITE("device") {
  TEST_CASE("precompiled algorithms need no compiler, at any size") {
    const Queue queue{Device::select()};
    const auto multiples_of = [](int n) {
      return Filter{.keep = "x % n == 0", .with = {{"n", n}}};
    };
    const Buffer<int> none{queue, 0};
    CHECK(copy_if(queue, none, none, multiples_of(1)) == 0);
    const testing::TemporaryFolder folder;
    const std::string path = folder.path() + "/algorithms.bin";
    PrecompiledAlgorithms::compile({queue.device().info().target}).save(path);

    const WithoutCompilers scope;
    const Variable no_cache{"KOINE_CACHE_DIR", folder.path() + "/cache"};
    const Buffer<int> numbers{queue, testing::counting<int>(20'000)}, kept{queue, 4};
    testing::check_error(Error::Code::no_compiler, {"PrecompiledAlgorithms"},
                         [&] { copy_if(queue, numbers, kept, multiples_of(6000)); });
    const auto loaded = PrecompiledAlgorithms::from_file(path);
    loaded.use();
    CHECK(copy_if(queue, numbers, kept, multiples_of(6000)) == 4);
    CHECK(queue.read(kept) == std::vector{0, 6000, 12'000, 18'000});
    testing::check_error(Error::Code::no_compiler, {"they lack this call"},
                         [&] { copy_if(queue, numbers, kept, {.keep = "x == 1"}); });

    const auto refuses = [](const std::vector<std::byte>& bytes, std::string_view why) {
      testing::check_error(Error::Code::invalid_binary, {why},
                           [&] { PrecompiledAlgorithms::from_bytes(bytes); });
    };
    std::vector<std::byte> bytes{loaded.bytes().begin(), loaded.bytes().end()};
    refuses({bytes.begin(), bytes.end() - 1}, "cut short");
    refuses({bytes.begin() + 1, bytes.end()}, "holds no precompiled algorithms");
    bytes[std::string_view{"koine-algorithms "}.size()] = std::byte{'2'};
    refuses(bytes, "newer format");
  }
}

}  // namespace koine::deployment
