// Samples each kind of image at given places, with a sampler that the host chooses.
#define DEFINE_KERNEL(Image, lanes)                                                         \
  kernel void sample_##Image(read_only Image image, sampler_t sampler,                      \
                             global const float4 *places, global float4 *colours) {         \
    colours[get_global_id(0)] = read_imagef(image, sampler, places[get_global_id(0)].lanes); \
  }
DEFINE_KERNEL(image1d_t, x)
DEFINE_KERNEL(image1d_array_t, xz)
DEFINE_KERNEL(image2d_t, xy)
DEFINE_KERNEL(image2d_array_t, xyzw)
DEFINE_KERNEL(image3d_t, xyzw)
