// Solves Poisson's equation by conjugate gradients, with one source for float and double.

#include <algorithm>
#include <cmath>
#include <limits>

#include "example.hpp"

namespace {

constexpr std::size_t side = 16, count = side * side;

template <class T>
void solve(const koine::Program& program, const std::string& type) {
  const koine::Queue queue{program.device()};
  const koine::Kernel apply = program.kernel("apply_laplacian<" + type + ">");
  const koine::Kernel combine = program.kernel("combine<" + type + ">");
  const auto dot = [&](const koine::Buffer<T>& u, const koine::Buffer<T>& v) {
    return koine::reduce(queue, u, {.input = "x * y", .with = {{"y", v}}});
  };

  // The right-hand side is made from a known solution.
  std::vector<T> solution(count);
  for (std::size_t i = 0; i < count; ++i) solution[i] = static_cast<T>(i * i % 11);
  const koine::Buffer<T> x{queue, count, 0}, residual{queue, count}, direction{queue, count},
      image{queue, count};
  queue.launch(apply, {side, side}, koine::Buffer<T>{queue, solution}, residual);
  queue.copy(residual, direction);

  constexpr T epsilon = std::numeric_limits<T>::epsilon();
  T norm = dot(residual, residual);
  std::size_t steps = 0;
  for (const T goal = norm * epsilon * epsilon; norm > goal && steps < count; ++steps) {
    queue.launch(apply, {side, side}, direction, image);
    const T length = norm / dot(direction, image);
    queue.launch(combine, {count}, length, direction, 1, x);
    queue.launch(combine, {count}, -length, image, 1, residual);
    const T next_norm = dot(residual, residual);
    queue.launch(combine, {count}, 1, residual, next_norm / norm, direction);
    norm = next_norm;
  }

  const std::vector<T> found = queue.read(x);
  T worst = 0;
  for (std::size_t i = 0; i < count; ++i) worst = std::max(worst, std::abs(found[i] - solution[i]));
  // The solution reaches 10, and the matrix's condition number is about 120.
  expect(worst < 10 * 120 * epsilon);
  std::cout << type << ": " << steps << " steps, and the largest error is " << worst << '\n';
}

}  // namespace

void run_example(const koine::Device& device, const std::vector<std::string>&) {
  const koine::Program program = build_example(device, "solver.clcpp");
  solve<float>(program, "float");
  if (device.info().has_fp64) solve<double>(program, "double");
}
