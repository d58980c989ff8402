// One small program, through Koine or through the bare driver. It prints its peak memory in KiB.
// Its arguments are koine|bare, the back end, and the device's number and name.

#include <iostream>

#include "harness/bench.hpp"
#include "support/os/files.hpp"

namespace koine::bench {
namespace {

// Large enough to be staged, so that Koine's pinned blocks count.
constexpr std::size_t footprint_items = 1 << 23;

std::vector<float> triad_through_koine(const Device& device, const std::vector<float>& input) {
  const Queue queue{device};
  const Buffer<float> in{queue, input};
  const Buffer<float> out{queue, input.size()};
  queue.launch(Program::from_file(device, kernel_path("everyday.cl")).kernel("triad"),
               Range{input.size()}.local(256), out, in, in, 1.0F);
  return queue.read(out);
}

std::vector<float> triad_through(Baseline& baseline, const std::vector<float>& input) {
  const auto in = baseline.upload(input);
  const auto out = baseline.allocate(input.size() * sizeof(float));
  baseline.launcher("everyday", "triad", Range{input.size()}.local(256), {out, in, in, 1.0F})();
  return baseline.download<float>(out, input.size());
}

void print_footprint(const std::vector<std::string>& words) {
  const auto input = random_floats(footprint_items, 8);
  const std::string& backend = words.at(1);
  const auto output =
      words.at(0) == "koine"
          ? triad_through_koine(Device::select(backend, words.at(2)), input)
          : triad_through(*Baseline::of(backend, std::stoi(words.at(2)), words.at(3)), input);
  require(output.back() == 2 * input.back(), "triad");
  const std::string status = os::read_file("/proc/self/status");
  constexpr std::string_view label = "VmHWM:";
  std::cout << std::stoul(status.substr(status.find(label) + label.size())) << '\n';
}

}  // namespace
}  // namespace koine::bench

int main(int argc, char** argv) {
  try {
    koine::bench::print_footprint({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
