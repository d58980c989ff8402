// koine-differential FIRST_SEED COUNT [BACKEND...]
// Runs generated kernels through Koine on the first device of each back end (on every device, if
// none is named), and compares with the same source given straight to the first OpenCL driver. With
// a COUNT of 0 it prints that one kernel instead.

#include <iostream>
#include <koine/koine.hpp>

#include "dice.hpp"
#include "generator.hpp"
#include "kernels/support/runner.hpp"
#include "support/formatted.hpp"

namespace koine::differential {
namespace {

using Words = std::vector<std::uint64_t>;

constexpr std::uint64_t kernels_per_program = 20;
/// With three work-items a thread, that gives groups that are interleaved and a ragged end.
constexpr unsigned work_items = 61;
constexpr unsigned group_size = 8;
constexpr const char* forced_coarsening = "-koine-items-per-thread=3";

Words input_for(std::uint64_t seed) {
  Dice dice{~seed};
  Words input(input_words);
  for (std::uint64_t& word : input) {
    const std::uint64_t bits = dice.bits();
    word = dice.one_in(2)
               ? bits
               : static_cast<std::uint64_t>(static_cast<std::int64_t>(bits) >> dice.below(64));
  }
  return input;
}

Words reference_output(const std::string& source, std::uint64_t seed) {
  Words input = input_for(seed);
  Words output(std::size_t{work_items} * outputs_per_item);
  conformance::run({source, "-w -cl-opt-disable"}, formatted("k{}", seed), work_items, input,
                   output);
  return output;
}

Words koine_output(const Queue& queue, const Program& program, std::uint64_t seed) {
  const Buffer<std::uint64_t> input{queue, input_for(seed)};
  const Buffer<std::uint64_t> output{queue, work_items * outputs_per_item, 0};
  queue.launch(program.kernel(formatted("k{}", seed)), Range{work_items}.local(group_size), input,
               output);
  return queue.read(output);
}

/// Gives the number of comparisons that failed.
std::uint64_t compare(const std::vector<Queue>& queues, std::uint64_t first, std::uint64_t end) {
  std::string source = prelude();
  for (std::uint64_t seed = first; seed < end; ++seed) source += generate_kernel(seed);
  std::vector<Words> expected;
  for (std::uint64_t seed = first; seed < end; ++seed)
    expected.push_back(reference_output(source, seed));

  std::uint64_t failures = 0;
  for (const Queue& queue : queues) {
    const Program program = Program::from_source(queue.device(), source, forced_coarsening);
    for (std::uint64_t seed = first; seed < end; ++seed) {
      if (koine_output(queue, program, seed) == expected[seed - first]) continue;
      std::cout << formatted("seed {} differs on {}\n", seed, queue.device().info().target)
                << std::flush;
      ++failures;
    }
  }
  return failures;
}

int run(const std::vector<std::string>& words) {
  const std::uint64_t first = std::stoull(words.at(0));
  const std::uint64_t count = std::stoull(words.at(1));
  if (count == 0) {
    std::cout << prelude() << generate_kernel(first);
    return 0;
  }
  std::vector<Queue> queues;
  for (const std::string& backend : std::span{words}.subspan(2))
    queues.emplace_back(Device::select(backend));
  if (queues.empty()) {
    for (const Device& device : Device::all()) queues.emplace_back(device);
  }

  std::uint64_t failures = 0;
  for (std::uint64_t seed = first; seed < first + count; seed += kernels_per_program) {
    failures += compare(queues, seed, std::min(seed + kernels_per_program, first + count));
  }
  for (const Queue& queue : queues)
    std::cout << "compared " << queue.device().info().target << '\n';
  std::cout << formatted("{} passed, {} failed\n", count * queues.size() - failures, failures);
  return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace koine::differential

int main(int argc, char** argv) {
  try {
    return koine::differential::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "koine-differential FIRST_SEED COUNT [BACKEND...]: " << error.what() << '\n';
    return 1;
  }
}
