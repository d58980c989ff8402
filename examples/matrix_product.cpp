// Multiplies matrices in tiles of local memory, and times it.

#include "example.hpp"

void run_example(const koine::Device& device, const std::vector<std::string>&) {
  const koine::Queue queue{device};
  const std::size_t n = 100, rounded = (n + 15) / 16 * 16;
  std::vector<float> a(n * n), b(n * n), expected(n * n);
  for (std::size_t i = 0; i < n * n; ++i) {
    a[i] = static_cast<float>(i % 7);
    b[i] = static_cast<float>(i % 11);
  }
  const koine::Kernel multiply = build_example(device, "matrix_product.cl").kernel("multiply");
  const koine::Buffer<float> left{queue, a}, right{queue, b}, product{queue, n * n};

  const koine::Event start = queue.record();
  queue.launch(multiply, {rounded, rounded}, left, right, product, n);
  std::cout << "It took " << queue.record().since(start).count() * 1e3 << " ms\n";

  for (std::size_t i = 0; i < n * n; ++i) {
    for (std::size_t k = 0; k < n; ++k) expected[i] += a[i / n * n + k] * b[k * n + i % n];
  }
  expect(queue.read(product) == expected);
}
