// Pixels in memory: what the files about images need from each other.
//
// A pixel's channels are its numbers as they lie in memory; a colour has them as red, green, blue
// and alpha.
#pragma once

#include "module/image.hpp"
#include "types.h"

// An `ImageShape` is passed as a vector, whose first lanes are the sizes.
#define SIZE(shape) as_int3((shape).s012)
#define LANE_OF(member) (__builtin_offsetof(ImageShape, member) / sizeof(uint))
enum {
  ORDER_LANE = LANE_OF(channel_order),
  CHANNEL_TYPE_LANE = LANE_OF(channel_type),
  PIXEL_SIZE_LANE = LANE_OF(pixel_size),
  ROW_PITCH_LANE = LANE_OF(row_pitch),
  POINT_TEXTURE_LANE = LANE_OF(point_texture),
};
#define ORDER(shape) (shape)[ORDER_LANE]
#define CHANNEL_TYPE(shape) (shape)[CHANNEL_TYPE_LANE]
#define PIXEL_SIZE(shape) (shape)[PIXEL_SIZE_LANE]
#define ROW_PITCH(shape) (shape)[ROW_PITCH_LANE]
#define POINT_TEXTURE(shape) (shape)[POINT_TEXTURE_LANE]

#define IS_LINEAR(sampler) (((sampler) & CLK_FILTER_LINEAR) != 0)

/// For all but the usual formats. In line, they would stand in full at each of a stencil's reads.
#define OUT_OF_LINE SUPPLIED __attribute__((noinline))

/// The bits of each channel of whole numbers, or the value of each of another kind; 0 for those
/// that the format lacks.
SUPPLIED uint4 koine_load_channels(const global uchar* pixel, uint8 shape);
SUPPLIED float4 koine_load_floats(const global uchar* pixel, uint8 shape);
SUPPLIED void koine_store_channels(global uchar* pixel, uint8 shape, uint4 bits);

SUPPLIED float4 koine_load_colour(const global uchar* pixel, uint8 shape);
SUPPLIED float4 koine_border_colour(uint8 shape);
SUPPLIED float4 koine_as_colour(float4 channels, uint8 shape);

SUPPLIED global uchar* koine_pixel(global uchar* pixels, uint8 shape, int3 at);
SUPPLIED float4 koine_colour_at(global uchar* pixels, uint8 shape, uint sampler, float3 at,
                                uint axes);
SUPPLIED float4 koine_read_slowly(global uchar* pixels, uint8 shape, ulong texture, uint sampler,
                                  float2 at);

SUPPLIED void koine_store(global uchar* pixel, uint8 shape, float4 colour);

SUPPLIED int4 koine_decode_int(uint4 bits, uint8 shape);
SUPPLIED uint4 koine_encode(float4 channels, uint8 shape);
SUPPLIED uint4 koine_encode(int4 channels, uint8 shape);
SUPPLIED uint4 koine_encode(uint4 channels, uint8 shape);

/// These move bits, for any type; `one` is the alpha of a format that has none.
SUPPLIED uint4 koine_as_colour(uint4 channels, uint order, uint one);
SUPPLIED uint4 koine_as_channels(uint4 colour, uint order);

/// The channels that texture hardware reads, on a target for which the runtime makes textures.
SUPPLIED bool koine_has_textures(void);
SUPPLIED float4 koine_texture_read(ulong texture, float2 at);
SUPPLIED float4 koine_texture_read(ulong texture, float3 at);
