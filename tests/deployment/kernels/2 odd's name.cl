// Names that C++ reserves, and layouts that it would not choose.
#include <koine/bfloat16.h>
#include <koine/complex.h>

#include "particle.h"

typedef struct __attribute__((packed)) {
  char tag;
  int template;
  short late __attribute__((aligned(8)));
} class;

typedef struct {
  struct { int a; } first;
  struct { float b; } second;
  union { half h; uchar bytes[2][2]; } either;
  global int *next;
} Kernels;

kernel void new(class item, global Kernels *out) {
  out->first.a = item.tag + item.template + item.late + OFFSET;
  out->second.b = 0.5f;
}

kernel void program(float step, global Particle *particles, local float4 *room) {
  particles[get_global_id(0)].position += step;
}

kernel void objects(read_only image2d_t image, sampler_t sampler, write_only pipe int out,
                    constant void *any, int2 pair) {}

kernel void numbers(global bfloat16 *narrow, complex_float z) {}
