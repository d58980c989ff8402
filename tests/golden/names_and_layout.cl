// targets: cuda opencl:cpu
struct class { char tag; int new __attribute__((packed)); };
union Either { float real; uint bits; };
constant float limits[] = {-INFINITY, NAN, 1e-45f};

float sinf(float threadIdx) { return sin(threadIdx); }

kernel void k(global struct class *this, int __count) {
  union Either either = {.bits = __count};
  for (int i = 0; i < 2; ++i) {
    int __count = i;
    this[i].new = sinf(either.real) + limits[__count];
  }
}
