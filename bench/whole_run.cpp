// Short programs from their source to their last result, for `koine-bench whole-runs`. Its
// arguments are a back end and a device's number. It prints as build_client.cpp does.

#include <algorithm>
#include <iostream>

#include "harness/bench.hpp"
#include "harness/corpus.hpp"
#include "support/formatted.hpp"

namespace koine::bench {
namespace {

struct Run {
  std::string_view kernel;
  int launches_in_a_tenth;  ///< Of a second, roughly, on an H100 without the optimiser.
  bool waits_for_each;
};

// No rewrite helps the last two.
constexpr std::array runs{Run{"heat_step", 400, false}, Run{"matrix_product", 40, true},
                          Run{"mandelbrot", 400, true}, Run{"column_means", 1000, false}};

void time_run(const Queue& queue, const Run& run) {
  const std::string file = kernel_path("shapes.cl");
  const CorpusKernel& entry = *std::ranges::find(corpus, run.kernel, &CorpusKernel::name);
  const PlainLaunch launch = entry.launch(entry.sizes.at(static_cast<std::size_t>(Size::medium)));
  const Program fillers = Program::from_file(queue.device(), file);
  std::vector<Argument> arguments;
  const auto add = [&]<class Value>(const Value& value) {
    if constexpr (std::is_same_v<Value, RandomArray>) {
      const Buffer<std::byte> buffer{queue, value.size()};
      fill_randomly(queue, fillers, buffer, value, static_cast<int>(arguments.size()));
      arguments.emplace_back(buffer);
    } else {
      arguments.emplace_back(value);
    }
  };
  add(launch.result);
  for (const auto& input : launch.inputs) std::visit(add, input);
  queue.wait();

  for (const int launches : {1, run.launches_in_a_tenth, 7 * run.launches_in_a_tenth}) {
    const double seconds = seconds_of([&] {
      const Kernel kernel = Program::from_file(queue.device(), file).kernel(run.kernel);
      for (int i = 0; i < launches; ++i) {
        queue.launch(kernel, launch.range, arguments);
        if (run.waits_for_each) queue.wait();
      }
      queue.wait();
    });
    std::cout << formatted("{} x {} : ms : {}\n", run.kernel, launches, seconds * 1e3);
  }
}

}  // namespace
}  // namespace koine::bench

int main(int argc, char** argv) {
  try {
    const std::vector<std::string> words{argv + 1, argv + argc};
    const koine::Queue queue{koine::Device::select(words.at(0), words.at(1))};
    std::cout << queue.device().name() << '\n';
    for (const koine::bench::Run& run : koine::bench::runs) time_run(queue, run);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
