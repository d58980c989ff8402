#include "runtime/program/batches.hpp"

#include <doctest/doctest.h>

#include <set>

namespace koine::detail {
namespace {

using Extent = BatchPlanner::Extent;

/// Kernel `k` has the unit `2 * k` for large ranges and the next for any, each of `size` bytes.
module::Module module_of(std::uint32_t kernels, std::size_t size) {
  module::Module module{.pieces = {{"first"}}};
  for (std::uint32_t unit = 0; unit < 2 * kernels; ++unit) {
    module.units.push_back({module::CodeUnit::Format::cpp, "", {unit + 1}});
    module.pieces.push_back({std::string(size, ' ')});
    if (unit % 2 == 0) continue;
    const module::Condition large{module::Condition::Kind::least_items, 1000};
    module.kernels.push_back(
        {.variants = {{.unit = unit - 1, .conditions = {large}}, {.unit = unit}}});
  }
  module.pieces.push_back({"last"});
  return module;
}

}  // namespace

TEST_CASE("a batch's text has what its units reach, once, and on the right lines") {
  const module::Module module{
      .units = {{.pieces = {3}}, {.pieces = {4}}},
      .pieces = {{"<"}, {"a", "1"}, {"b", "2"}, {"c", "3", {1}}, {"d", "4", {1, 2}}, {">"}}};
  CHECK(text_of(module, {0}) == "<a3c>");
  CHECK(text_of(module, {1}) == "<ab4d>");
  CHECK(text_of(module, {0, 1}) == "<abcd>");
}

TEST_CASE("the first kernel is built alone, unless the others are small") {
  const module::Module large = module_of(4, 20'000);
  CHECK(BatchPlanner{large, 8}.plan({3}, Extent::with_others) == std::vector<Batch>{{3}});
  CHECK(BatchPlanner{large, 8}.plan({2, 3}, Extent::exact) == std::vector<Batch>{{2}, {3}});
  CHECK(BatchPlanner{large, 1}.plan({2, 3}, Extent::exact) == std::vector<Batch>{{2, 3}});
  const module::Module small = module_of(4, 100);
  CHECK(BatchPlanner{small, 8}.plan({3}, Extent::with_others) == std::vector<Batch>{{1, 3, 5, 7}});
  CHECK(BatchPlanner{small, 8}.plan({2}, Extent::exact) == std::vector<Batch>{{2}});
}

TEST_CASE("asking for all of many kernels takes few rounds, and builds each once") {
  constexpr std::uint32_t kernels = 500;
  const module::Module module = module_of(kernels, 3000);
  for (const unsigned processors : {1U, 2U, 64U}) {
    BatchPlanner planner{module, processors};
    std::set<std::uint32_t> built;
    int rounds = 0;
    for (std::uint32_t k = 0; k < kernels; ++k) {
      const std::uint32_t wanted = 2 * (k * 7 % kernels) + 1;
      if (built.contains(wanted)) continue;
      ++rounds;
      const std::vector<Batch> batches = planner.plan({wanted}, Extent::with_others);
      CHECK(batches.size() <= std::min(processors, 16U));
      for (const Batch& batch : batches) {
        planner.note_tried(batch);
        for (const std::uint32_t unit : batch) CHECK((unit % 2 == 1 && built.insert(unit).second));
      }
      REQUIRE(built.contains(wanted));
    }
    CHECK(rounds <= 6);
    CHECK(planner.has_tried_all());
  }
}

}  // namespace koine::detail
