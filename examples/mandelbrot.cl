uchar shade(int x, int y, int side) {
  float2 c = (float2)(x, y) * (3.0f / side) - (float2)(2.1f, 1.5f), z = 0;
  int steps = 0;
  for (; steps < 255 && z.x * z.x + z.y * z.y < 4; ++steps)
    z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
  return 255 - steps;
}

// One work-item for each square. A square whose border has one shade has it inside too; any other
// is quartered, until it is small enough to compute outright.
kernel void refine(global uchar* picture, int side, int size) {
  int left = get_global_id(0) * size, top = get_global_id(1) * size;
  uchar first = shade(left, top, side);
  bool is_flat = true;
  for (int i = 0; i < size && is_flat; ++i)
    is_flat = shade(left + i, top, side) == first && shade(left + i, top + size - 1, side) == first &&
              shade(left, top + i, side) == first && shade(left + size - 1, top + i, side) == first;

  if (is_flat || size <= 16) {
    size_t corner[2] = {left, top}, pixels[2] = {size, size}, group[2] = {8, 8};
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_2D(corner, pixels, group), ^{
      int x = get_global_id(0), y = get_global_id(1);
      picture[y * side + x] = is_flat ? first : shade(x, y, side);
    });
  } else {
    size_t corner[2] = {2 * get_global_id(0), 2 * get_global_id(1)}, quarters[2] = {2, 2};
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT,
                   ndrange_2D(corner, quarters, quarters), ^{ refine(picture, side, size / 2); });
  }
}
