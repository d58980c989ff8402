#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef struct {
  char tag;
  float3 position;
  struct {
    short low, high;
  } range;
  int counts[2];
} Body;

kernel void saxpy(float a, global const float* x, global float* y) {
  size_t i = get_global_id(0);
  y[i] += a * x[i];
}

kernel void slow_add(int rounds, global float* y) {
  float one = 0;
  for (int i = 0; i < rounds; ++i) one = one * 0.5f + 0.5f;
  for (int i = 0; i < 4; ++i) y[i] += round(one);
}

kernel void store_values(uchar small, ulong large, half tiny, int3 triple, float2 pair,
                         global double* out) {
  out[0] = small;
  out[1] = large == ULONG_MAX;
  out[2] = tiny;
  out[3] = triple.z;
  out[4] = pair.y;
}

kernel void add_body(Body added, global Body* bodies) {
  global Body* body = bodies + get_global_id(0);
  body->position += added.position;
  body->range.high += added.range.high;
  body->counts[1] += added.counts[1];
}

kernel void reverse_lanes(global float8* x) { x[get_global_id(0)] = x[get_global_id(0)].s76543210; }

kernel void conjugate(global float2* z) { z[get_global_id(0)].y *= -1; }

kernel void reverse_groups(global int* x, local int* room) {
  room[get_local_id(0)] = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[get_global_id(0)] = room[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void number_grid(global int* grid, global const void* maybe) {
  grid[get_global_id(1) * 3 + get_global_id(0)] = 10 * get_global_id(1) + get_global_id(0) + !maybe;
}

kernel void write_then_read(global int* first, global int* second) {
  first[1] = 7;
  second[1] = second[0];
}

kernel void address_of(global const float* x, global ulong* address) { *address = (ulong)x; }

kernel void say(int n, global float* y) { printf("n = %d, caf\xc3\xa9\n", n); }

kernel void sample(read_only image2d_t source, sampler_t sampler, write_only image2d_t target) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(target, at, read_imagef(source, sampler, convert_float2(at) + (float2)(1, 0.5f)));
}
