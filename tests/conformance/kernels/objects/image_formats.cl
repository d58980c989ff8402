// Reads a row of pixels as colours, and writes other colours to a second image. Colours are bits.
#define DEFINE_KERNEL(suffix, Colour)                                                              \
  kernel void convert_##suffix(read_only image2d_t from, global Colour *read,                      \
                               write_only image2d_t to, global const Colour *written) {            \
    const int2 at = (int2)(get_global_id(0), 0);                                                   \
    read[at.x] = read_image##suffix(from, at);                                                     \
    write_image##suffix(to, at, written[at.x]);                                                    \
  }
DEFINE_KERNEL(f, float4)
DEFINE_KERNEL(i, int4)
DEFINE_KERNEL(ui, uint4)
