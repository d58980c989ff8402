// koine-differential FIRST_SEED COUNT [BACKEND...]
// Runs generated kernels through Koine on the first device of each back end (on every device, if
// none is named), and compares with the same source given straight to the first OpenCL driver. With
// a COUNT of 0 it prints that one kernel instead.

#include <iostream>
#include <koine/koine.hpp>
#include <map>
#include <utility>

#include "dice.hpp"
#include "generator.hpp"
#include "kernels/support/runner.hpp"
#include "support/environment.hpp"
#include "support/formatted.hpp"

namespace koine::differential {
namespace {

using Words = std::vector<std::uint64_t>;
using Seeds = std::vector<std::uint64_t>;

constexpr std::size_t kernels_per_program = 25;
/// At 4 or 8 work-items a thread, that gives groups that are interleaved and a ragged end.
constexpr std::size_t work_items = 157;
constexpr unsigned group_size = 8;
constexpr std::size_t buffer_words = work_items * words_per_item;
constexpr std::size_t room_words = work_items * room_per_item;

/// Where `other` and `seen` begin, in three buffers' worth of words that begin with `out`.
struct Layout {
  const char* name;
  std::size_t other;
  std::size_t seen;
};

constexpr std::array<Layout, 3> layouts{{{"distinct", buffer_words, 2 * buffer_words},
                                         {"identical", 0, 0},
                                         {"overlapping", words_per_item - aliased_words, 0}}};

unsigned items_per_thread(std::uint64_t seed) { return seed % 2 == 0 ? 4 : 8; }

Words random_words(std::uint64_t seed, std::size_t count) {
  Dice dice{~seed + count};
  Words words(count);
  for (std::uint64_t& word : words) {
    const std::uint64_t bits = dice.bits();
    word = dice.one_in(2)
               ? bits
               : static_cast<std::uint64_t>(static_cast<std::int64_t>(bits) >> dice.below(64));
  }
  return words;
}

/// A driver may take longer over a kernel than over a function, so the reference has only one.
std::string reference_kernel(const Seeds& seeds) {
  std::string text =
      "kernel void reference(global ulong* in, global ulong* words, global ulong* room, global "
      "ulong* job) {\n";
  for (const std::uint64_t seed : seeds) {
    text += formatted(
        "  if (job[0] == {0}) k{0}(get_global_id(0), in, words, words + job[1], words + job[2], "
        "room);\n",
        seed);
  }
  return text + "}\n";
}

Words reference_output(const std::string& source, std::uint64_t seed, const Layout& layout) {
  Words input = random_words(seed, input_words);
  Words words = random_words(seed, 3 * buffer_words);
  Words room(room_words);
  Words job{seed, layout.other, layout.seen};
  conformance::run({source, "-w -cl-opt-disable -DREFERENCE"}, "reference",
                   Range{work_items}.local(1), input, words, room, job);
  return words;
}

Words koine_output(const Queue& queue, const Program& program, std::uint64_t seed,
                   const Layout& layout) {
  const Buffer<std::uint64_t> input{queue, random_words(seed, input_words)};
  const Buffer<std::uint64_t> words{queue, random_words(seed, 3 * buffer_words)};
  const Buffer<std::uint64_t> room{queue, room_words};
  queue.launch(program.kernel(formatted("k{}", seed)), Range{work_items}.local(group_size), input,
               words.slice(0, buffer_words), words.slice(layout.other, buffer_words),
               words.slice(layout.seen, buffer_words), room);
  return queue.read(words);
}

/// The seeds have the same `items_per_thread`. Gives the number of comparisons that failed.
std::uint64_t compare(const std::vector<Queue>& queues, const Seeds& seeds) {
  std::string source = prelude();
  for (const std::uint64_t seed : seeds) source += generate_kernel(seed);
  const std::string reference = source + reference_kernel(seeds);
  const std::string options =
      environment("KOINE_OPTIMIZE") == "force"
          ? formatted("-w -koine-rewrite={}", seeds[0] / kernels_per_program)
          : formatted("-w -koine-items-per-thread={}", items_per_thread(seeds[0]));

  std::uint64_t failures = 0;
  for (const Queue& queue : queues) {
    const Program program = Program::from_source(queue.device(), source, options);
    for (const std::uint64_t seed : seeds) {
      const auto* wrong = std::ranges::find_if(layouts, [&](const Layout& layout) {
        return koine_output(queue, program, seed, layout) !=
               reference_output(reference, seed, layout);
      });
      if (wrong == layouts.end()) continue;
      std::cout << formatted("seed {} differs on {}, with {} and {} buffers\n", seed,
                             queue.device().info().target, options, wrong->name)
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
  std::map<unsigned, Seeds> programs;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    Seeds& seeds = programs[items_per_thread(seed)];
    seeds.push_back(seed);
    if (seeds.size() == kernels_per_program) failures += compare(queues, std::exchange(seeds, {}));
  }
  for (const auto& [items, seeds] : programs) {
    if (!seeds.empty()) failures += compare(queues, seeds);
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
