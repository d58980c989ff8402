// targets: cuda opencl:cpu
typedef struct { global int *address; } Link;

kernel void k(global uint *out, float real, int integer, Link link) {
  out[0] = as_uint(real);
  out[1] = as_uint(integer);
  out[2] = *link.address;
}
