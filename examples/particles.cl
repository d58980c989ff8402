#include <koine/random.h>

#include "particles.h"

kernel void emit(global struct Particle* particles) {
  particles[get_global_id(0)] = (struct Particle){0, 1, get_global_id(0)};
}

// A stream for each particle and a block of it for each step: its fate does not depend on where
// compaction has moved it, or on the device.
kernel void fly(global struct Particle* particles, ulong seed, uint step) {
  global struct Particle* particle = &particles[get_global_id(0)];
  random_state random = random_start(seed, particle->id, 4 * step);
  particle->depth -= particle->direction * log(random_float(&random));
  particle->direction = 2 * random_float(&random) - 1;
}
