// Image formats, with the conversion rules of the OpenCL specification.
#include "image.h"

/// c / 12.92 up to 0.04045 and ((c + 0.055) / 1.055) ^ 2.4 above, for c = i / 255.
constant float koine_linear_of_srgb[256] = {
    0.0f,          0.000303527f,  0.000607054f, 0.000910581f,  0.001214108f,  0.001517635f,
    0.001821162f,  0.0021246888f, 0.002428216f, 0.0027317428f, 0.00303527f,   0.0033465358f,
    0.0036765074f, 0.004024717f,  0.004391442f, 0.0047769533f, 0.0051815165f, 0.0056053917f,
    0.006048833f,  0.0065120906f, 0.00699541f,  0.007499032f,  0.008023193f,  0.008568126f,
    0.009134059f,  0.009721218f,  0.010329823f, 0.010960094f,  0.011612245f,  0.012286488f,
    0.0129830325f, 0.013702083f,  0.014443844f, 0.015208514f,  0.015996294f,  0.016807375f,
    0.017641954f,  0.01850022f,   0.019382361f, 0.020288562f,  0.02121901f,   0.022173885f,
    0.023153367f,  0.024157632f,  0.02518686f,  0.026241222f,  0.027320892f,  0.02842604f,
    0.029556835f,  0.030713445f,  0.031896032f, 0.033104766f,  0.034339808f,  0.035601314f,
    0.03688945f,   0.038204372f,  0.039546236f, 0.0409152f,    0.04231141f,   0.04373503f,
    0.045186203f,  0.046665087f,  0.048171826f, 0.049706567f,  0.051269457f,  0.052860647f,
    0.054480277f,  0.05612849f,   0.05780543f,  0.059511237f,  0.061246052f,  0.063010015f,
    0.064803265f,  0.06662594f,   0.06847817f,  0.070360094f,  0.07227185f,   0.07421357f,
    0.07618538f,   0.07818742f,   0.08021982f,  0.08228271f,   0.08437621f,   0.08650046f,
    0.08865558f,   0.09084171f,   0.093058966f, 0.09530747f,   0.09758735f,   0.099898726f,
    0.10224173f,   0.104616486f,  0.107023105f, 0.10946171f,   0.11193243f,   0.114435375f,
    0.116970666f,  0.11953843f,   0.122138776f, 0.12477182f,   0.12743768f,   0.13013647f,
    0.13286832f,   0.13563333f,   0.13843161f,  0.14126329f,   0.14412847f,   0.14702727f,
    0.14995979f,   0.15292615f,   0.15592647f,  0.15896083f,   0.16202937f,   0.1651322f,
    0.1682694f,    0.17144111f,   0.1746474f,   0.17788842f,   0.18116425f,   0.18447499f,
    0.18782078f,   0.19120169f,   0.19461784f,  0.19806932f,   0.20155625f,   0.20507874f,
    0.20863687f,   0.21223076f,   0.2158605f,   0.2195262f,    0.22322796f,   0.22696587f,
    0.23074006f,   0.23455058f,   0.23839757f,  0.24228112f,   0.24620132f,   0.25015828f,
    0.2541521f,    0.25818285f,   0.26225066f,  0.2663556f,    0.2704978f,    0.2746773f,
    0.27889428f,   0.28314874f,   0.28744084f,  0.29177064f,   0.29613826f,   0.30054379f,
    0.3049873f,    0.30946892f,   0.31398872f,  0.31854677f,   0.3231432f,    0.3277781f,
    0.33245152f,   0.33716363f,   0.34191442f,  0.34670407f,   0.3515326f,    0.35640013f,
    0.3613068f,    0.3662526f,    0.3712377f,   0.37626213f,   0.38132602f,   0.38642943f,
    0.39157248f,   0.39675522f,   0.40197778f,  0.4072402f,    0.4125426f,    0.41788507f,
    0.42326766f,   0.4286905f,    0.43415365f,  0.43965718f,   0.4452012f,    0.4507858f,
    0.45641103f,   0.462077f,     0.4677838f,   0.47353148f,   0.47932017f,   0.48514995f,
    0.49102086f,   0.49693298f,   0.5028865f,   0.50888133f,   0.5149177f,    0.52099556f,
    0.5271151f,    0.5332764f,    0.5394795f,   0.54572445f,   0.55201143f,   0.5583404f,
    0.5647115f,    0.57112485f,   0.57758045f,  0.58407843f,   0.59061885f,   0.59720176f,
    0.60382736f,   0.61049557f,   0.6172066f,   0.6239604f,    0.63075715f,   0.63759685f,
    0.6444797f,    0.65140563f,   0.65837485f,  0.6653873f,    0.67244315f,   0.6795425f,
    0.6866853f,    0.69387174f,   0.7011019f,   0.70837575f,   0.7156935f,    0.7230551f,
    0.73046076f,   0.7379104f,    0.7454042f,   0.7529422f,    0.7605245f,    0.76815116f,
    0.7758222f,    0.7835378f,    0.7912979f,   0.7991027f,    0.80695224f,   0.8148466f,
    0.82278574f,   0.8307699f,    0.838799f,    0.8468732f,    0.8549926f,    0.8631572f,
    0.8713671f,    0.8796224f,    0.8879231f,   0.8962694f,    0.9046612f,    0.91309863f,
    0.92158186f,   0.9301109f,    0.9386857f,   0.9473065f,    0.9559733f,    0.9646863f,
    0.9734453f,    0.9822506f,    0.9911021f,   1.0f};

#define IS_SRGB(shape) (ORDER(shape) == CLK_sRGBA || ORDER(shape) == CLK_sBGRA)

/// The bits that each channel has.
SUPPLIED uint4 koine_channel_widths(uint8 shape) {
  switch (CHANNEL_TYPE(shape)) {
    case CLK_UNORM_SHORT_565: return (uint4)(5, 6, 5, 0);
    case CLK_UNORM_SHORT_555: return (uint4)(5, 5, 5, 0);
    case CLK_UNORM_INT_101010: return (uint4)(10, 10, 10, 0);
    case CLK_UNORM_INT8:
    case CLK_SNORM_INT8:
    case CLK_SIGNED_INT8:
    case CLK_UNSIGNED_INT8: return 8;
    case CLK_FLOAT:
    case CLK_SIGNED_INT32:
    case CLK_UNSIGNED_INT32: return 32;
    default: return 16;
  }
}

/// The largest value of each channel's bits.
SUPPLIED uint4 koine_channel_masks(uint8 shape) {
  const uint4 widths = koine_channel_widths(shape);
  return widths == 32 ? UINT_MAX : ((uint4)1 << widths) - 1;
}

/// Where the channels of a pixel of at most 32 bits begin. Packed formats have red at the top.
SUPPLIED uint4 koine_channel_shifts(uint8 shape) {
  const uint4 widths = koine_channel_widths(shape);
  return ORDER(shape) == CLK_RGB ? (uint4)(widths.y + widths.z, widths.z, 0, 0)
                                 : (uint4)(0, 8, 16, 24);
}

SUPPLIED uint4 koine_load_any(const global uchar* pixel, uint8 shape) {
  uint4 words = 0;
  switch (PIXEL_SIZE(shape)) {
    case 1: words.x = *pixel; break;
    case 2: words.x = *(const global ushort*)pixel; break;
    case 4: words.x = *(const global uint*)pixel; break;
    case 8: words.xy = *(const global uint2*)pixel; break;
    default: words = *(const global uint4*)pixel;
  }
  const uint width = koine_channel_widths(shape).x;
  if (width == 32) return words;
  if (width == 16) return words.xxyy >> (uint4)(0, 16, 0, 16) & 0xffff;
  return words.xxxx >> koine_channel_shifts(shape) & koine_channel_masks(shape);
}

SUPPLIED void koine_store_channels(global uchar* pixel, uint8 shape, uint4 bits) {
  uint4 words = bits & koine_channel_masks(shape);
  const uint width = koine_channel_widths(shape).x;
  if (width == 16) {
    words.xy = words.xz | words.yw << 16;
  } else if (width != 32) {
    words <<= koine_channel_shifts(shape);
    words.x |= words.y | words.z | words.w;
  }
  switch (PIXEL_SIZE(shape)) {
    case 1: *pixel = words.x; break;
    case 2: *(global ushort*)pixel = words.x; break;
    case 4: *(global uint*)pixel = words.x; break;
    case 8: *(global uint2*)pixel = words.xy; break;
    default: *(global uint4*)pixel = words;
  }
}

SUPPLIED int4 koine_decode_int(uint4 bits, uint8 shape) {
  const int spare = 32 - koine_channel_widths(shape).x;
  return as_int4(bits << spare) >> spare;
}

/// `x / divisor`, correctly rounded whatever the driver's division: a step of Newton's method
/// mends the product with the reciprocal.
SUPPLIED float4 koine_quotient(float4 x, float4 divisor, float4 reciprocal) {
  const float4 estimate = x * reciprocal;
  return fma(fma(-estimate, divisor, x), reciprocal, estimate);
}
#define OVER(x, divisor) koine_quotient(convert_float4(x), (float4)(divisor), 1 / (float4)(divisor))

SUPPLIED float4 koine_decode_float(uint4 bits, uint8 shape) {
  const uint type = CHANNEL_TYPE(shape);
  if (type == CLK_FLOAT) return as_float4(bits);
  if (type == CLK_HALF_FLOAT) return convert_float4(as_half4(convert_ushort4(bits)));
  if (IS_SRGB(shape)) {
    return (float4)(koine_linear_of_srgb[bits.x], koine_linear_of_srgb[bits.y],
                    koine_linear_of_srgb[bits.z], OVER(bits, 255).w);
  }
  // One division serves all the normalised types.
  const bool is_signed = type == CLK_SNORM_INT8 | type == CLK_SNORM_INT16;
  const int4 numbers = is_signed ? koine_decode_int(bits, shape) : as_int4(bits);
  const float4 largest = convert_float4(koine_channel_masks(shape) >> (uint)is_signed | 1);
  return fmax(koine_quotient(convert_float4(numbers), largest, native_recip(largest)), -1.0f);
}

OUT_OF_LINE uint4 koine_load_rare_channels(const global uchar* pixel, uint8 shape) {
  return koine_load_any(pixel, shape);
}

OUT_OF_LINE float4 koine_load_rare_floats(const global uchar* pixel, uint8 shape) {
  return koine_decode_float(koine_load_any(pixel, shape), shape);
}

SUPPLIED uint4 koine_load_channels(const global uchar* pixel, uint8 shape) {
  if (PIXEL_SIZE(shape) == 16) return *(const global uint4*)pixel;
  if (PIXEL_SIZE(shape) == 1) return (uint4)(*pixel, 0, 0, 0);
  const uint width = koine_channel_widths(shape).x;
  if (PIXEL_SIZE(shape) != 4 | width == 16) return koine_load_rare_channels(pixel, shape);
  const uint word = *(const global uint*)pixel;
  return width == 32 ? (uint4)(word, 0, 0, 0) : convert_uint4(as_uchar4(word));
}

SUPPLIED float4 koine_load_floats(const global uchar* pixel, uint8 shape) {
  if (CHANNEL_TYPE(shape) == CLK_FLOAT & PIXEL_SIZE(shape) == 16)
    return *(const global float4*)pixel;
  if (CHANNEL_TYPE(shape) == CLK_FLOAT & PIXEL_SIZE(shape) == 4)
    return (float4)(*(const global float*)pixel, 0, 0, 0);
  if (CHANNEL_TYPE(shape) == CLK_UNORM_INT8 & PIXEL_SIZE(shape) == 4 & !IS_SRGB(shape))
    return OVER(*(const global uchar4*)pixel, 255);
  if (CHANNEL_TYPE(shape) == CLK_UNORM_INT8 & PIXEL_SIZE(shape) == 1)
    return (float4)(OVER((uchar4)*pixel, 255).x, 0, 0, 0);
  return koine_load_rare_floats(pixel, shape);
}

SUPPLIED float koine_srgb_of_linear(float c) {
  return c > 0.0031308f ? 1.055f * exp2(log2(c) * (1 / 2.4f)) - 0.055f : 12.92f * c;
}

SUPPLIED uint4 koine_encode(uint4 channels, uint8 shape) {
  return min(channels, koine_channel_masks(shape));
}

SUPPLIED uint4 koine_encode(int4 channels, uint8 shape) {
  const int4 highest = as_int4(koine_channel_masks(shape) >> 1);
  return as_uint4(clamp(channels, -highest - 1, highest));
}

SUPPLIED uint4 koine_encode(float4 channels, uint8 shape) {
  const uint4 masks = koine_channel_masks(shape);
  switch (CHANNEL_TYPE(shape)) {
    case CLK_FLOAT: return as_uint4(channels);
    case CLK_HALF_FLOAT: return convert_uint4(as_ushort4(convert_half4(channels)));
    case CLK_SNORM_INT8:
    case CLK_SNORM_INT16:
      return koine_encode(convert_int4_sat_rte(channels * (float)(masks.x >> 1)), shape);
    default:
      if (IS_SRGB(shape)) {
        channels.xyz = (float3)(koine_srgb_of_linear(channels.x), koine_srgb_of_linear(channels.y),
                                koine_srgb_of_linear(channels.z));
      }
      return koine_encode(convert_uint4_sat_rte(channels * convert_float4(masks)), shape);
  }
}

OUT_OF_LINE uint4 koine_as_rare_colour(uint4 c, uint order, uint one) {
  switch (order) {
    case CLK_A: return (uint4)(0, 0, 0, c.x);
    case CLK_RA: return (uint4)(c.x, 0, 0, c.y);
    case CLK_RG: return (uint4)(c.xy, 0, one);
    case CLK_RGB: return (uint4)(c.xyz, one);
    case CLK_DEPTH: return (uint4)(c.x, 0, 0, one);
    case CLK_LUMINANCE: return (uint4)(c.xxx, one);
    case CLK_INTENSITY: return c.xxxx;
    case CLK_sBGRA: return c.zyxw;
    case CLK_ARGB: return c.yzwx;
    case CLK_ABGR: return c.wzyx;
    default: return c;
  }
}

SUPPLIED uint4 koine_as_colour(uint4 c, uint order, uint one) {
  if (order == CLK_RGBA) return c;
  if (order == CLK_R) return (uint4)(c.x, 0, 0, one);
  return order == CLK_BGRA ? c.zyxw : koine_as_rare_colour(c, order, one);
}

SUPPLIED float4 koine_as_colour(float4 channels, uint8 shape) {
  return as_float4(koine_as_colour(as_uint4(channels), ORDER(shape), as_uint(1.0f)));
}

OUT_OF_LINE float4 koine_load_rare_colour(const global uchar* pixel, uint8 shape) {
  return koine_as_colour(koine_decode_float(koine_load_any(pixel, shape), shape), shape);
}

/// This stands at each of a stencil's reads, so it settles the order along with the type.
SUPPLIED float4 koine_load_colour(const global uchar* pixel, uint8 shape) {
  const uint order = ORDER(shape);
  const bool is_float = CHANNEL_TYPE(shape) == CLK_FLOAT;
  const bool is_byte = CHANNEL_TYPE(shape) == CLK_UNORM_INT8;
  if (is_float & order == CLK_RGBA) return *(const global float4*)pixel;
  if (is_float & (order == CLK_R | order == CLK_DEPTH))
    return (float4)(*(const global float*)pixel, 0, 0, 1);
  if (is_byte & (order == CLK_RGBA | order == CLK_BGRA)) {
    const float4 channels = OVER(*(const global uchar4*)pixel, 255);
    return order == CLK_BGRA ? channels.zyxw : channels;
  }
  if (is_byte & order == CLK_R) return (float4)(OVER((uchar4)*pixel, 255).x, 0, 0, 1);
  return koine_load_rare_colour(pixel, shape);
}

SUPPLIED float4 koine_border_colour(uint8 shape) {
  const uint order = ORDER(shape);
  const bool lacks_alpha = order == CLK_R | order == CLK_RG | order == CLK_RGB |
                           order == CLK_LUMINANCE | order == CLK_DEPTH;
  return (float4)(0, 0, 0, lacks_alpha);
}

SUPPLIED uint4 koine_as_channels(uint4 colour, uint order) {
  switch (order) {
    case CLK_RA: return colour.xwww;
    case CLK_BGRA:
    case CLK_sBGRA: return colour.zyxw;
    case CLK_A:
    case CLK_ARGB: return colour.wxyz;
    case CLK_ABGR: return colour.wzyx;
    default: return colour;
  }
}
