// Multiplies matrices of `half`, of sizes that nothing divides, with a block for each work-group.

#include "example.hpp"

void run_example(const koine::Device& device, const std::vector<std::string>&) {
  constexpr std::size_t rows = 150, inner = 40, columns = 100;
  constexpr std::size_t block_rows = 128, block_columns = 256;
  const auto number = [](std::size_t i) { return static_cast<float>(i * i % 7) - 2; };
  std::vector<koine::half> a(rows * inner), b(inner * columns);
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = koine::half{number(i)};
  for (std::size_t i = 0; i < b.size(); ++i) b[i] = koine::half{number(i / 3)};

  const koine::Queue queue{device};
  const koine::Kernel product =
      build_example(device, "block_product.clcpp").kernel("product<half>");
  const std::size_t group = product.signature().required_group_size->at(0);
  const koine::Buffer<koine::half> c{queue, rows * columns};
  queue.launch(
      product,
      {(columns + block_columns - 1) / block_columns * group, (rows + block_rows - 1) / block_rows},
      koine::Buffer<koine::half>{queue, a}, koine::Buffer<koine::half>{queue, b}, c, rows, inner,
      columns);

  // The numbers are small and whole, so nothing is rounded.
  const std::vector<koine::half> found = queue.read(c);
  for (std::size_t i = 0; i < found.size(); ++i) {
    float sum = 0;
    for (std::size_t k = 0; k < inner; ++k)
      sum += number(i / columns * inner + k) * number((k * columns + i % columns) / 3);
    expect(static_cast<float>(found[i]) == sum);
  }
  std::cout << "All " << found.size() << " elements are right\n";
}
