// Copies between a GPU and ordinary host memory.

#include "harness/bench.hpp"
#include "support/formatted.hpp"

namespace koine::bench {
namespace {

void measure_transfers(Bench& bench) {
  if (bench.device.info().uses_host_memory) return;
  constexpr std::size_t largest = std::size_t{1} << 28;
  const auto source = random_floats(largest, 9);
  std::vector<float> target(largest);
  const Buffer<float> whole{bench.queue, largest};
  Baseline& baseline = *bench.baseline;
  const auto memory = baseline.allocate(largest * sizeof(float));

  for (const std::size_t kibibytes : {64, 1024, 4096, 16384, 65536, 1048576}) {
    const std::size_t count = kibibytes * 1024 / sizeof(float);
    const Buffer<float> buffer = whole.slice(0, count);
    const auto from = std::span{source}.first(count);
    const auto to = std::span{target}.first(count);
    const auto compare = [&](const char* direction, const Work& own, const Work& bare) {
      const auto seconds = race({own, bare}, count == largest ? 3 : 21);
      const double gigabytes = static_cast<double>(from.size_bytes()) / 1e9;
      // Below the size at which Koine stages, both make the same call, and differ by noise.
      bench.report({formatted("{} {} KiB", direction, kibibytes), "GB/s", gigabytes / seconds[0],
                    baseline.name(), gigabytes / seconds[1]},
                   count == largest ? 3 : 0.97);
    };
    compare(
        "write", [&] { bench.queue.write(buffer, from); },
        [&] { baseline.write(memory, std::as_bytes(from)); });
    compare(
        "read", [&] { bench.queue.read(buffer, to); },
        [&] { baseline.read(memory, std::as_writable_bytes(to), 0); });
    std::ranges::fill(to, -1.0F);
    bench.queue.read(buffer, to);
    require(std::ranges::equal(from, to), "a round trip");
  }
}

const Registration transfers{"transfer", measure_transfers};

}  // namespace
}  // namespace koine::bench
