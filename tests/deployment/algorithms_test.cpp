// Precompiled algorithms, on the device that KOINE_BACKEND and KOINE_DEVICE choose.

#include <algorithm>
#include <numeric>

#include "set_up.hpp"

namespace koine::deployment {
namespace {

/// The calls that kept/version1.algorithms has. Their header is gone, so none can be built anew.
void check_kept_calls(const Queue& queue) {
  const std::string gone = "#include \"gone.h\"";
  // Several tiles on any device, and a part of one.
  constexpr int count = 40'001;
  std::vector<int> numbers = testing::counting<int>(count);
  for (int& number : numbers) number = number * 7919 % 1000 - 500;
  const Buffer<int> input{queue, numbers}, output{queue, count};
  std::vector<int> expected(count);

  const Operator scaled{.input = "SCALED(x, by)", .declarations = gone, .with = {{"by", 3}}};
  CHECK(reduce(queue, input, scaled) == 3 * std::reduce(numbers.begin(), numbers.end()));

  const Operator sum{.declarations = gone};
  reduce_segments(queue, input, Buffer<int>{queue, {0, 5, 5, count}}, output.slice(0, 3), sum);
  CHECK(queue.read(output.slice(0, 3)) ==
        std::vector{std::reduce(numbers.begin(), numbers.begin() + 5), 0,
                    std::reduce(numbers.begin() + 5, numbers.end())});

  exclusive_scan(queue, input, output, sum);
  std::exclusive_scan(numbers.begin(), numbers.end(), expected.begin(), 0);
  CHECK(queue.read(output) == expected);

  const auto kept = copy_if(queue, input, output, {.keep = "x > 0", .declarations = gone});
  expected = numbers;
  std::erase_if(expected, [](int x) { return x <= 0; });
  CHECK(queue.read(output.slice(0, kept)) == expected);

  expected = testing::counting<int>(count);
  queue.write(output, expected);
  sort(queue, input, output, {.declarations = gone});
  std::ranges::stable_sort(expected, {}, [&](int i) { return numbers[std::size_t(i)]; });
  CHECK(queue.read(output) == expected);
}

}  // namespace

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

  TEST_CASE("the algorithms that an earlier release precompiled still run") {
    const Queue queue{Device::select()};
    PrecompiledAlgorithms::from_file(test_file("kept/version1.algorithms")).use();
    // For GPUs the file has only the source that the kernels had then.
    std::optional<WithoutCompilers> scope;
    if (queue.device().info().target == "opencl:cpu") scope.emplace();
    check_kept_calls(queue);
  }
}

}  // namespace koine::deployment
