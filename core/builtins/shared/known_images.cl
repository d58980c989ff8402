// Accesses in a variant that is built for its images' formats, on a target with textures. The tests
// here then fold, which in a plain variant would only add to the code at every read.
#include "image.h"

SUPPLIED float4 koine_colour_near(global uchar* pixels, uint8 shape, int3 at, int3 inside) {
  if ((POINT_TEXTURE(shape) & known_texture) == 0)
    return koine_load_colour(koine_pixel(pixels, shape, inside), shape);
  // The texture clamps to the edge by itself.
  const ulong texture = POINT_TEXTURE(shape) & ~known_texture;
  return koine_as_colour(koine_texture_read(texture, convert_float2(at.xy)), shape);
}

SUPPLIED float4 koine_read_otherwise(global uchar* pixels, uint8 shape, ulong texture, uint sampler,
                                     float2 at) {
  return IS_LINEAR(sampler) ? koine_read_slowly(pixels, shape, texture, sampler, at)
                            : koine_colour_at(pixels, shape, sampler, (float3)(at, 0), 2u);
}

SUPPLIED void koine_store_otherwise(global uchar* pixel, uint8 shape, float4 colour) {
  koine_store(pixel, shape, colour);
}
