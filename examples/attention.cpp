// Fused attention on matrix tiles, compared with the three steps on the host.

#include <algorithm>
#include <cmath>

#include "example.hpp"

namespace {

constexpr std::size_t heads = 2, length = 128, width = 64, queries_a_group = 64;
using Halves = std::vector<koine::half>;

Halves waves(double frequency) {
  Halves values(heads * length * width);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = koine::half{2 * std::sin(frequency * static_cast<double>(i * i % 1009))};
  return values;
}

std::vector<double> expected_row(std::size_t row, const Halves& q, const Halves& k,
                                 const Halves& v) {
  std::vector<double> sums(width);
  double total = 0;
  for (std::size_t key = row / length * length; key < (row / length + 1) * length; ++key) {
    double score = 0;
    for (std::size_t d = 0; d < width; ++d)
      score += static_cast<float>(q[row * width + d]) * static_cast<float>(k[key * width + d]);
    const double weight = std::exp(score / std::sqrt(width));
    total += weight;
    for (std::size_t d = 0; d < width; ++d)
      sums[d] += weight * static_cast<float>(v[key * width + d]);
  }
  for (double& sum : sums) sum /= total;
  return sums;
}

}  // namespace

void run_example(const koine::Device& device, const std::vector<std::string>&) {
  const Halves q = waves(0.7), k = waves(1.3), v = waves(2.9);
  const koine::Queue queue{device};
  const koine::Kernel attention =
      build_example(device, "attention.clcpp").kernel("attention<half>");
  const std::size_t group = attention.signature().required_group_size->at(0);
  using Buffer = koine::Buffer<koine::half>;
  const Buffer out{queue, q.size()};
  queue.launch(attention, {length / queries_a_group * group, heads}, Buffer{queue, q},
               Buffer{queue, k}, Buffer{queue, v}, out, length);

  const Halves found = queue.read(out);
  double worst = 0;
  for (std::size_t row = 0; row < heads * length; ++row) {
    const std::vector<double> expected = expected_row(row, q, k, v);
    for (std::size_t d = 0; d < width; ++d) {
      const double error = std::abs(static_cast<float>(found[row * width + d]) - expected[d]);
      // The weights and the result are each rounded to 11 bits, and values reach 2.
      expect(error < 0x1p-9);
      worst = std::max(worst, error);
    }
  }
  std::cout << "The largest error is " << worst << '\n';
}
