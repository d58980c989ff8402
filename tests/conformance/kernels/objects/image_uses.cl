// Constant samplers, helper functions, integer reads, queries and the other kinds of access.
constant sampler_t bordered = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

float red_at(read_only image2d_t image, sampler_t sampler, float x, float y) {
  return read_imagef(image, sampler, (float2)(x, y)).x;
}

kernel void read_plane(read_only image2d_t image, global float *out) {
  const sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
  out[0] = red_at(image, smooth, 1, 1);
  vstore3(read_imagef(image, smooth, (float2)1).yzw, 0, out + 8);
  out[1] = red_at(image, tiled, -0.1f, 1.75f);
  out[2] = read_imagef(image, bordered, (int2)(2, 1)).x;
  vstore2(read_imagef(image, bordered, (int2)(4, 0)).xw, 0, out + 3);
  vstore2(convert_float2(get_image_dim(image)), 0, out + 5);
  out[7] = get_image_channel_order(image) == CLK_R && get_image_channel_data_type(image) == CLK_FLOAT;
}

kernel void change_volume(read_write image3d_t image, global int *out) {
  const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
  write_imagei(image, at, read_imagei(image, at) * -2 + at.z);
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
  if (any(at.xyz != (int3)(1, 0, 1))) return;
  vstore4(read_imagei(image, at), 0, out);
  vstore3((int3)(get_image_width(image), get_image_height(image), get_image_depth(image)), 0, out + 4);
}

kernel void write_layers(write_only image1d_array_t lines, write_only image2d_array_t planes) {
  const int x = get_global_id(0), layer = get_global_id(1);
  write_imageui(lines, (int2)(x, layer), (uint4)(x + 10 * layer + 100 * get_image_array_size(lines)));
  write_imageui(planes, (int4)(x, 1, layer, 0), (uint4)(x + 10 * layer));
}

kernel void halve_depth(read_only image2d_depth_t from, write_only image2d_depth_t to) {
  const int x = get_global_id(0);
  write_imagef(to, (int2)(x, 0), read_imagef(from, bordered, (int2)(x + 1, 0)) / 2);
}
