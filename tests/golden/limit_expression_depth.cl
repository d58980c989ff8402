// targets: opencl:cpu
#define TEN(x) x x x x x x x x x x

kernel void k(global float *out, float a) { *out = 1.0f TEN(+a * a + a * a + a * a + a * a + a * a + a * a); }
