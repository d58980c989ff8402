// Plain kernels of many shapes, against the same text through nvcc or given straight to OpenCL.

#include <algorithm>

#include "harness/plain_launch.hpp"

namespace koine::bench {
namespace {

void compare_shapes(Bench& bench, Size size, const std::string& title) {
  if (!bench.is_gpu() && size != Size::medium) return;
  std::vector<double> advantages;
  for (const CorpusKernel& kernel : corpus) {
    const int n = kernel.sizes.at(static_cast<std::size_t>(size));
    Figure figure =
        compare_plain_launch(bench, kernel.name, kernel.launch(bench.is_gpu() ? n : n / 8));
    figure.name = title + " " + kernel.name;
    bench.report(figure, 0.97);
    advantages.push_back(figure.advantage());
  }
  bench.report({title + ", geometric mean", "times", geometric_mean(advantages)});
  bench.report({title + ", median", "times", median(advantages)});
  bench.report({title + ", worst", "times", std::ranges::min(advantages)});
}

const Registration small_shapes{
    "small-shapes", [](Bench& bench) { compare_shapes(bench, Size::small, "small shapes"); }};
const Registration shapes{"shapes",
                          [](Bench& bench) { compare_shapes(bench, Size::medium, "shapes"); }};
const Registration large_shapes{
    "large-shapes", [](Bench& bench) { compare_shapes(bench, Size::large, "large shapes"); }};

}  // namespace
}  // namespace koine::bench
