// Photons scatter in a slab until they leave it: random numbers, `copy_if`, and a reduction with a
// value that is given at run time.

#include "particles.h"

#include <cmath>
#include <utility>

#include "example.hpp"

void run_example(const koine::Device& device, const std::vector<std::string>&) {
  const koine::Queue queue{device};
  const koine::Program program = build_example(device, "particles.cl");
  constexpr std::uint64_t emitted = 100'000, seed = 2026;
  constexpr float thickness = 1;
  const std::string declarations = "#include \"" KOINE_EXAMPLES_FOLDER "/particles.h\"";
  const koine::Operator beyond{.input = "x.depth > thickness",
                               .element_type = "struct Particle",
                               .declarations = declarations,
                               .with = {{"thickness", thickness}}};
  const koine::Filter inside{.keep = "x.depth >= 0 && x.depth <= thickness",
                             .type = "struct Particle",
                             .declarations = declarations,
                             .with = {{"thickness", thickness}}};

  koine::Buffer<Particle> particles{queue, emitted}, spare{queue, emitted};
  queue.launch(program.kernel("emit"), {emitted}, particles);
  std::vector<std::uint64_t> transmitted;
  while (!particles.empty()) {
    queue.launch(program.kernel("fly"), {particles.size()}, particles, seed, transmitted.size());
    transmitted.push_back(koine::reduce<std::uint64_t>(queue, particles, beyond));
    const std::uint64_t left = koine::copy_if(queue, particles, spare, inside);
    spare = std::exchange(particles, spare.slice(0, left));
  }

  const double direct = static_cast<double>(transmitted.front()) / emitted;
  const double all =
      static_cast<double>(std::reduce(transmitted.begin(), transmitted.end())) / emitted;
  std::cout << "After " << transmitted.size() << " steps, " << all
            << " of the photons have passed through, " << direct << " without scattering\n";
  // Beer's law, and the solution of the slab's integral equation.
  expect(std::fabs(direct - std::exp(-thickness)) < 0.006 && std::fabs(all - 0.6587) < 0.006);
}
