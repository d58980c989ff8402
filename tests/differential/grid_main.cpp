// KOINE_OPTIMIZE=force koine-differential-grids FIRST_SEED COUNT BACKEND...
// Runs generated kernels through the optimiser on the first device of each back end, and compares
// with the same source given straight to the first OpenCL driver. With a COUNT of 0 it prints that
// one kernel instead.

#include <algorithm>
#include <iostream>
#include <koine/koine.hpp>

#include "dice.hpp"
#include "grid_generator.hpp"
#include "kernels/support/runner.hpp"
#include "support/environment.hpp"
#include "support/formatted.hpp"

namespace koine::differential {
namespace {

using Bytes = std::vector<std::byte>;

enum class Arrangement : std::uint8_t { distinct, identical, slices };
constexpr std::array arrangement_names{"distinct buffers", "identical buffers", "odd slices"};

/// Where `out`, `other`, `in` and `counts` lie in one stretch of bytes.
struct Arena {
  std::array<std::size_t, 4> starts{};
  std::array<std::size_t, 4> sizes{};
  Bytes bytes;
};

Arena arena_for(const GridKernel& kernel, Arrangement arrangement, Dice& dice) {
  const auto outputs = static_cast<std::size_t>(kernel.width) * kernel.height * kernel.cells;
  const std::array elements{kernel.output_element, kernel.output_element, kernel.input_element,
                            sizeof(std::uint32_t)};
  const std::array counts{outputs, outputs, grid_input_elements, grid_counts};
  Arena arena;
  std::size_t end = 0;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const std::size_t skipped = arrangement == Arrangement::slices ? dice.below(3) : 0;
    arena.starts.at(i) = (end + 127) / 128 * 128 + skipped * elements.at(i);
    arena.sizes.at(i) = counts.at(i) * elements.at(i);
    end = arena.starts.at(i) + arena.sizes.at(i);
  }
  if (arrangement == Arrangement::identical) arena.starts[1] = arena.starts[0];
  arena.bytes.resize(end);
  std::ranges::generate(arena.bytes, [&] { return static_cast<std::byte>(dice.bits()); });
  return arena;
}

/// OpenCL leaves it to the driver what a call of a kernel that declares local memory does.
std::string as_function(std::string source) {
  constexpr std::string_view head = "kernel void grid(";
  constexpr std::string_view board = "local uint board[256];";
  if (const std::size_t at = source.find(board); at != source.npos) source.erase(at, board.size());
  return source.replace(source.find(head), head.size(), "void grid(local uint* board, ");
}

Bytes reference_bytes(const GridKernel& kernel, Arena arena) {
  const std::string function = as_function(kernel.source);
  // PoCL 5 aborts on a local array that nothing uses.
  const char* board = function.find("board[") != function.npos ? "local uint board[256];"
                                                               : "local uint* board = 0;";
  const std::string source =
      function + "kernel void reference(global uchar* all, global int* job) {" + board + R"(
  grid(board, (global A*)(all + job[0]), (global A*)(all + job[1]), (global B*)(all + job[2]),
       (global uint*)(all + job[3]), job[4], job[5], job[6]);
})";
  std::vector<int> job;
  job.reserve(arena.starts.size() + 3);
  for (const std::size_t start : arena.starts) job.push_back(static_cast<int>(start));
  job.insert(job.end(), {kernel.width, kernel.height, kernel.cells});
  Range range = kernel.range;
  if (range.local_size()[0] == 0)
    range = range.dimensions() == 1 ? range.local(1) : range.local(1, 1);
  conformance::run({source, "-w -cl-opt-disable"}, "reference", range, arena.bytes, job);
  return std::move(arena.bytes);
}

Bytes koine_bytes(const Queue& queue, const GridKernel& kernel, const std::string& options,
                  Arena arena, Arrangement arrangement) {
  const Buffer<std::byte> whole{queue, arena.bytes};
  const auto part_of = [&](std::size_t i) {
    return std::span{arena.bytes}.subspan(arena.starts.at(i), arena.sizes.at(i));
  };
  std::vector<Buffer<std::byte>> buffers;
  std::vector<Argument> arguments;
  for (std::size_t i = 0; i < arena.starts.size(); ++i) {
    if (arrangement == Arrangement::slices) {
      buffers.push_back(whole.slice(arena.starts.at(i), arena.sizes.at(i)));
    } else if (arrangement == Arrangement::identical && i == 1) {
      buffers.push_back(buffers.front());
    } else {
      buffers.emplace_back(queue, Bytes{part_of(i).begin(), part_of(i).end()});
    }
    arguments.emplace_back(buffers.back());
  }
  for (const int size : {kernel.width, kernel.height, kernel.cells}) arguments.emplace_back(size);
  queue.launch(Program::from_source(queue.device(), kernel.source, options).kernel("grid"),
               kernel.range, arguments);
  if (arrangement == Arrangement::slices) return queue.read(whole);
  for (std::size_t i = 0; i < buffers.size(); ++i)
    std::ranges::copy(queue.read(buffers[i]), part_of(i).begin());
  return std::move(arena.bytes);
}

/// Each device gets its own arrangement and rewrite. Gives the number that differ.
std::uint64_t compare_grid(const std::vector<Queue>& queues, std::uint64_t seed) {
  const GridKernel kernel = generate_grid_kernel(seed);
  Dice dice{~seed};
  std::uint64_t failures = 0;
  for (const Queue& queue : queues) {
    auto arrangement = static_cast<Arrangement>(dice.one_in(2) ? 0 : dice.below(3));
    // The optimiser leaves a launch alone if OpenCL needs a slice's offset.
    if (arrangement == Arrangement::slices && queue.device().info().target.starts_with("opencl"))
      arrangement = Arrangement::identical;
    const Arena arena = arena_for(kernel, arrangement, dice);
    const std::string options =
        formatted("-w -koine-rewrite={}", dice.one_in(3) ? 0 : dice.below(60));
    if (koine_bytes(queue, kernel, options, arena, arrangement) == reference_bytes(kernel, arena))
      continue;
    std::cout << formatted("seed {} differs on {}, with {} and {}\n", seed,
                           queue.device().info().target, options,
                           arrangement_names.at(static_cast<std::size_t>(arrangement)))
              << std::flush;
    ++failures;
  }
  return failures;
}

int run_grids(const std::vector<std::string>& words) {
  const std::uint64_t first = std::stoull(words.at(0));
  const std::uint64_t count = std::stoull(words.at(1));
  if (count == 0) {
    std::cout << generate_grid_kernel(first).source;
    return 0;
  }
  if (environment("KOINE_OPTIMIZE") != "force" || words.size() == 2)
    throw std::invalid_argument{"it needs KOINE_OPTIMIZE=force and a back end"};
  std::vector<Queue> queues;
  for (const std::string& backend : std::span{words}.subspan(2))
    queues.emplace_back(Device::select(backend));
  std::uint64_t failures = 0;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    try {
      failures += compare_grid(queues, seed);
    } catch (const Error& error) {
      std::cout << formatted("seed {} fails: {}\n", seed, error.what());
      failures += queues.size();
    }
  }
  std::cout << formatted("{} passed, {} failed\n", count * queues.size() - failures, failures);
  return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace koine::differential

int main(int argc, char** argv) {
  try {
    return koine::differential::run_grids({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "koine-differential-grids FIRST_SEED COUNT BACKEND...: " << error.what() << '\n';
    return 1;
  }
}
