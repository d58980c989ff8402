// sRGB images are read as linear light and converted back when written, so mixing is physical.
constant sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void blur_and_resize(read_only image2d_t in, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float2 pixel = 1 / convert_float2(get_image_dim(out));
  float4 sum = 0;
  for (int y = -1; y <= 1; ++y)
    for (int x = -1; x <= 1; ++x) {
      float weight = (2 - abs(x)) * (2 - abs(y)) / 16.0f;
      sum += weight * read_imagef(in, smooth, (convert_float2(at + (int2)(x, y)) + 0.5f) * pixel);
    }
  write_imagef(out, at, sum);
}
