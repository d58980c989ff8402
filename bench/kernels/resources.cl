constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void resize(read_only image2d_t from, write_only image2d_t to, float scale) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, read_imagef(from, linear, (convert_float2(at) + 0.5f) * scale));
}

// Sums the volume along slanted rays.
kernel void project(read_only image3d_t volume, global float* sums, float scale) {
  const int x = get_global_id(0), y = get_global_id(1);
  float sum = 0;
  for (int step = 0; step < 256; ++step)
    sum += read_imagef(volume, linear, (float4)(x * scale + step * 0.125f, y * scale, step * 0.875f, 0)).x;
  sums[y * get_global_size(0) + x] = sum;
}

kernel void keep_large(global const float* values, write_only pipe float kept) {
  const float x = values[get_global_id(0)];
  if (x > 0.5f) write_pipe(kept, &x);
}

kernel void spawn(global int* out) {
  const int parent = get_global_id(0);
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(32, 32),
                 ^{ out[parent * 32 + get_global_id(0)] = parent; });
}

kernel void chain(global int* out, int level, int depth) {
  out[level] = level;
  if (level + 1 < depth)
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1),
                   ^{ chain(out, level + 1, depth); });
}
