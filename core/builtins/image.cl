// Reading and writing images: addressing and filtering as the OpenCL specification gives them.
//
// Every kind of image is a box of pixels here. Of a place's three coordinates the first `axes` are
// addressed and filtered; the others are 0, or in z an array's layer.
#include "image.h"

#define ADDRESSING(sampler) ((sampler) & 0xe)
#define IS_AXIS(axes) ((int3)(0, 1, 2) < (int)(axes))

#define TEXTURE_NUMBER(sampler) ((sampler) >> sampler_texture_shift)

SUPPLIED bool koine_has_textures(void) { return false; }
SUPPLIED float4 koine_texture_read(ulong texture, float2 at) { return 0; }
SUPPLIED float4 koine_texture_read(ulong texture, float3 at) { return 0; }

/// 0 where there is none.
SUPPLIED ulong koine_texture_for(ulong4 textures, uint sampler) {
  const uint n = koine_has_textures() ? TEXTURE_NUMBER(sampler) : 0;
  return n == 1 ? textures.x : n == 2 ? textures.y : n == 3 ? textures.z : n == 4 ? textures.w : 0;
}

SUPPLIED global uchar* koine_pixel(global uchar* pixels, uint8 shape, int3 at) {
  const uint row = (uint)at.z * SIZE(shape).y + at.y;
  return pixels + (ulong)row * ROW_PITCH(shape) + (uint)at.x * PIXEL_SIZE(shape);
}

/// The colour at `inside`, which is the place of the image that is nearest to `at`.
SUPPLIED float4 koine_colour_near(global uchar* pixels, uint8 shape, int3 at, int3 inside) {
  return koine_load_colour(koine_pixel(pixels, shape, inside), shape);
}

/// The border's channels are all 0. Other places outside the image take the nearest edge.
#define DEFINE_READ_AT(Result, name, value, border)                                           \
  SUPPLIED Result name(global uchar* pixels, uint8 shape, uint sampler, int3 at, uint axes) { \
    const int3 inside = clamp(at, (int3)0, SIZE(shape) - 1);                                  \
    if (ADDRESSING(sampler) == CLK_ADDRESS_CLAMP && any((inside != at) & IS_AXIS(axes)))      \
      return border;                                                                          \
    return value;                                                                             \
  }
DEFINE_READ_AT(uint4, koine_fetch, koine_load_channels(koine_pixel(pixels, shape, inside), shape),
               0)
DEFINE_READ_AT(float4, koine_sample, koine_load_floats(koine_pixel(pixels, shape, inside), shape),
               0)
DEFINE_READ_AT(float4, koine_colour_at, koine_colour_near(pixels, shape, at, inside),
               koine_border_colour(shape))

/// Coordinates in pixels, folded into the image if the sampler repeats it.
SUPPLIED float3 koine_in_pixels(uint8 shape, uint sampler, float3 at) {
  if (ADDRESSING(sampler) == CLK_ADDRESS_REPEAT) at -= floor(at);
  if (ADDRESSING(sampler) == CLK_ADDRESS_MIRRORED_REPEAT) at = fabs(at - 2 * rint(at * 0.5f));
  return sampler & CLK_NORMALIZED_COORDS_TRUE ? at * convert_float3(SIZE(shape)) : at;
}

/// A repeated image's neighbours across its edges.
SUPPLIED int3 koine_wrapped(uint8 shape, uint sampler, int3 at, uint axes) {
  if (ADDRESSING(sampler) != CLK_ADDRESS_REPEAT) return at;
  const int3 size = SIZE(shape) & IS_AXIS(axes);
  return at < 0 ? at + size : at >= size ? at - size : at;
}

/// `whole` along the axes, and the layer that `at` names.
SUPPLIED int3 koine_index(float3 whole, float3 at, uint axes) {
  return convert_int3_sat(IS_AXIS(axes) ? whole : rint(at));
}

SUPPLIED int3 koine_nearest(uint8 shape, uint sampler, float3 at, uint axes) {
  const int3 nearest = koine_index(floor(koine_in_pixels(shape, sampler, at)), at, axes);
  return koine_wrapped(shape, sampler, nearest, axes);
}

SUPPLIED uint4 koine_fetch(global uchar* pixels, uint8 shape, uint sampler, float3 at, uint axes) {
  return koine_fetch(pixels, shape, sampler, koine_nearest(shape, sampler, at, axes), axes);
}

SUPPLIED float4 koine_colour_at(global uchar* pixels, uint8 shape, uint sampler, float3 at,
                                uint axes) {
  if (!IS_LINEAR(sampler))
    return koine_colour_at(pixels, shape, sampler, koine_nearest(shape, sampler, at, axes), axes);

  const float3 between_centres = koine_in_pixels(shape, sampler, at) - 0.5f;
  const float3 whole = floor(between_centres);
  const float3 fraction = IS_AXIS(axes) ? between_centres - whole : 0;
  const int3 first = min(koine_index(whole, at, axes), (int3)(INT_MAX - 1));
  float4 sum = 0;
  // Unrolled, the formats' code would stand eight times in a kernel that may never run it.
#pragma unroll 1
  for (int corner = 0; corner < 1 << axes; ++corner) {
    const int3 step = (int3)(corner) >> (int3)(0, 1, 2) & 1;
    const float3 weights = step != 0 ? fraction : 1 - fraction;
    const int3 place = koine_wrapped(shape, sampler, first + step, axes);
    sum += weights.x * weights.y * weights.z * koine_sample(pixels, shape, sampler, place, axes);
  }
  return koine_as_colour(sum, shape);
}

#define DEFINE_STORE(Colour)                                                                \
  SUPPLIED void koine_store(global uchar* pixel, uint8 shape, Colour colour) {              \
    const Colour channels = as_##Colour(koine_as_channels(as_uint4(colour), ORDER(shape))); \
    koine_store_channels(pixel, shape, koine_encode(channels, shape));                      \
  }
DEFINE_STORE(float4)
DEFINE_STORE(int4)
DEFINE_STORE(uint4)

OUT_OF_LINE void koine_store_rare(global uchar* pixel, uint8 shape, float4 colour) {
  koine_store(pixel, shape, colour);
}
SUPPLIED void koine_store_otherwise(global uchar* pixel, uint8 shape, float4 colour) {
  koine_store_rare(pixel, shape, colour);
}

/// The usual formats go first, since choosing among all takes longer than a texture read.
SUPPLIED void koine_store_usual(global uchar* pixel, uint8 shape, float4 colour) {
  if (ORDER(shape) == CLK_RGBA && CHANNEL_TYPE(shape) == CLK_UNORM_INT8) {
    // Adding 2^23 rounds to a whole number, which is then the float's lowest byte.
    const uint4 bytes = as_uint4(fma(clamp(colour, 0.0f, 1.0f), (float4)255, (float4)0x1p23f));
    *(global uint*)pixel = (bytes.x & 255) + (bytes.y << 8) + (bytes.z << 16) + (bytes.w << 24);
  } else if (ORDER(shape) == CLK_RGBA && CHANNEL_TYPE(shape) == CLK_FLOAT) {
    *(global float4*)pixel = colour;
  } else if (ORDER(shape) == CLK_R && CHANNEL_TYPE(shape) == CLK_FLOAT) {
    *(global float*)pixel = colour.x;
  } else {
    koine_store_otherwise(pixel, shape, colour);
  }
}

/// A write outside the image is dropped. With `<=` the test of a coordinate that is always 0 folds.
#define WRITE(store, place, colour)                      \
  if (all(as_uint3(place) <= as_uint3(SIZE(SHAPE) - 1))) \
  store(koine_pixel(PIXELS, SHAPE, place), SHAPE, colour)

#define PIXELS koine_image_pixels(image)
#define SHAPE koine_image_shape(image)

// How each kind's coordinates become a place.
#define PLACE_LINE(V) (V)(at, 0, 0)
#define PLACE_LINES(V) (V)(at.x, 0, at.y)
#define PLACE_PLANE(V) (V)(at, 0)
#define PLACE_BOX(V) at.xyz

// Where channels need no moving, a kernel that wants one colour fetches one channel, and no branch
// waits for it. All else stays out of line, so that a loop around the read can be unrolled.
#define DEFINE_FILTERED_READ(Place, axes, as_box)                                              \
  OUT_OF_LINE float4 koine_read_slowly(global uchar* pixels, uint8 shape, ulong texture,       \
                                       uint sampler, Place at) {                               \
    return texture != 0 ? koine_as_colour(koine_texture_read(texture, at), shape)              \
                        : koine_colour_at(pixels, shape, sampler, as_box, axes);               \
  }                                                                                            \
  SUPPLIED float4 koine_read_otherwise(global uchar* pixels, uint8 shape, ulong texture,       \
                                       uint sampler, Place at) {                               \
    return koine_read_slowly(pixels, shape, texture, sampler, at);                             \
  }                                                                                            \
  SUPPLIED float4 koine_read(global uchar* pixels, uint8 shape, ulong4 textures, uint sampler, \
                             Place at) {                                                       \
    if (!koine_has_textures()) return koine_colour_at(pixels, shape, sampler, as_box, axes);   \
    const ulong texture = koine_texture_for(textures, sampler);                                \
    const bool is_in_order =                                                                   \
        ORDER(shape) == CLK_RGBA | ORDER(shape) == CLK_RG | ORDER(shape) == CLK_R;             \
    if (texture == 0 | !is_in_order)                                                           \
      return koine_read_otherwise(pixels, shape, texture, sampler, at);                        \
    const float4 channels = koine_texture_read(texture, at);                                   \
    return (float4)(channels.xyz, ORDER(shape) == CLK_RGBA ? channels.w : 1);                  \
  }
DEFINE_FILTERED_READ(float2, 2u, (float3)(at, 0))
DEFINE_FILTERED_READ(float3, 3u, at)

// The colour at `at`, for the kinds of image that have no textures and for those that may.
#define IN_SOFTWARE(place, axes) koine_colour_at(PIXELS, SHAPE, sampler, place, axes)
#define BY_PLANE(place, axes) koine_read(PIXELS, SHAPE, koine_image_textures(image), sampler, at)
#define BY_BOX(place, axes) koine_read(PIXELS, SHAPE, koine_image_textures(image), sampler, at.xyz)

#define DEFINE_SAMPLED_READS(Image, Lane, n, axes, PLACE, READ)                       \
  SUPPLIED float4 read_imagef(read_write Image image, uint sampler, Lane##n at) {     \
    return READ(PLACE(Lane##3), axes);                                                \
  }                                                                                   \
  SUPPLIED half4 read_imageh(read_write Image image, uint sampler, Lane##n at) {      \
    return convert_half4(read_imagef(image, sampler, at));                            \
  }                                                                                   \
  SUPPLIED uint4 read_imageui(read_write Image image, uint sampler, Lane##n at) {     \
    return koine_as_colour(koine_fetch(PIXELS, SHAPE, sampler, PLACE(Lane##3), axes), \
                           ORDER(SHAPE), 1u);                                         \
  }                                                                                   \
  SUPPLIED int4 read_imagei(read_write Image image, uint sampler, Lane##n at) {       \
    return koine_decode_int(read_imageui(image, sampler, at), SHAPE);                 \
  }

#define DEFINE_ACCESS(Image, suffix, Lane, n, PLACE, store)                              \
  SUPPLIED Lane##4 read_image##suffix(read_write Image image, int##n at) {               \
    return read_image##suffix(image, (uint)CLK_ADDRESS_NONE, at);                        \
  }                                                                                      \
  SUPPLIED void write_image##suffix(read_write Image image, int##n at, Lane##4 colour) { \
    WRITE(store, PLACE(int3), colour);                                                   \
  }

#define DEFINE_COMMON_QUERIES(Image)                                                    \
  SUPPLIED int get_image_width(read_write Image image) { return SIZE(SHAPE).x; }        \
  SUPPLIED int get_image_channel_order(read_write Image image) { return ORDER(SHAPE); } \
  SUPPLIED int get_image_channel_data_type(read_write Image image) { return CHANNEL_TYPE(SHAPE); }

#define DEFINE_COLOUR_IMAGE(Image, n, axes, PLACE, READ)                        \
  DEFINE_SAMPLED_READS(Image, int, n, axes, PLACE, IN_SOFTWARE)                 \
  DEFINE_SAMPLED_READS(Image, float, n, axes, PLACE, READ)                      \
  DEFINE_ACCESS(Image, f, float, n, PLACE, koine_store_usual)                   \
  DEFINE_ACCESS(Image, i, int, n, PLACE, koine_store)                           \
  DEFINE_ACCESS(Image, ui, uint, n, PLACE, koine_store)                         \
  SUPPLIED half4 read_imageh(read_write Image image, int##n at) {               \
    return convert_half4(read_imagef(image, at));                               \
  }                                                                             \
  SUPPLIED void write_imageh(read_write Image image, int##n at, half4 colour) { \
    write_imagef(image, at, convert_float4(colour));                            \
  }                                                                             \
  DEFINE_COMMON_QUERIES(Image)
DEFINE_COLOUR_IMAGE(image1d_t, , 1u, PLACE_LINE, IN_SOFTWARE)
DEFINE_COLOUR_IMAGE(image1d_buffer_t, , 1u, PLACE_LINE, IN_SOFTWARE)
DEFINE_COLOUR_IMAGE(image1d_array_t, 2, 1u, PLACE_LINES, IN_SOFTWARE)
DEFINE_COLOUR_IMAGE(image2d_t, 2, 2u, PLACE_PLANE, BY_PLANE)
DEFINE_COLOUR_IMAGE(image2d_array_t, 4, 2u, PLACE_BOX, IN_SOFTWARE)
DEFINE_COLOUR_IMAGE(image3d_t, 4, 3u, PLACE_BOX, BY_BOX)

#define DEFINE_DEPTH_READ(Image, Lane, n, PLACE)                                 \
  SUPPLIED float read_imagef(read_write Image image, uint sampler, Lane##n at) { \
    return koine_colour_at(PIXELS, SHAPE, sampler, PLACE(Lane##3), 2u).x;        \
  }

#define DEFINE_DEPTH_IMAGE(Image, n, PLACE)                                    \
  DEFINE_DEPTH_READ(Image, int, n, PLACE)                                      \
  DEFINE_DEPTH_READ(Image, float, n, PLACE)                                    \
  SUPPLIED float read_imagef(read_write Image image, int##n at) {              \
    return read_imagef(image, (uint)CLK_ADDRESS_NONE, at);                     \
  }                                                                            \
  SUPPLIED void write_imagef(read_write Image image, int##n at, float depth) { \
    WRITE(koine_store, PLACE(int3), (float4)depth);                            \
  }                                                                            \
  DEFINE_COMMON_QUERIES(Image)
DEFINE_DEPTH_IMAGE(image2d_depth_t, 2, PLACE_PLANE)
DEFINE_DEPTH_IMAGE(image2d_array_depth_t, 4, PLACE_BOX)

#define DEFINE_PLANE_QUERIES(Image)                                               \
  SUPPLIED int get_image_height(read_write Image image) { return SIZE(SHAPE).y; } \
  SUPPLIED int2 get_image_dim(read_write Image image) { return SIZE(SHAPE).xy; }
DEFINE_PLANE_QUERIES(image2d_t)
DEFINE_PLANE_QUERIES(image2d_array_t)
DEFINE_PLANE_QUERIES(image2d_depth_t)
DEFINE_PLANE_QUERIES(image2d_array_depth_t)

SUPPLIED int get_image_height(read_write image3d_t image) { return SIZE(SHAPE).y; }
SUPPLIED int get_image_depth(read_write image3d_t image) { return SIZE(SHAPE).z; }
SUPPLIED int4 get_image_dim(read_write image3d_t image) { return (int4)(SIZE(SHAPE), 0); }

SUPPLIED size_t get_image_array_size(read_write image1d_array_t image) { return SIZE(SHAPE).z; }
SUPPLIED size_t get_image_array_size(read_write image2d_array_t image) { return SIZE(SHAPE).z; }
SUPPLIED size_t get_image_array_size(read_write image2d_array_depth_t image) {
  return SIZE(SHAPE).z;
}
