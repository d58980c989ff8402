// Both the host and the kernels include this.
#pragma once

#include <stdint.h>

struct Particle {
  float depth;      ///< Into the slab, in mean free paths.
  float direction;  ///< The cosine of its angle to the slab's normal.
  uint32_t id;
};
