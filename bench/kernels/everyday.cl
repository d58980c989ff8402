// Each kernel has a twin in everyday.cu.

kernel void triad(global float* out, global const float* a, global const float* b, float s) {
  size_t i = get_global_id(0);
  out[i] = a[i] + s * b[i];
}

// Groups of 256; each writes one partial sum.
kernel void dot_product(global float* out, global const float* a, global const float* b, int n) {
  local float sums[256];
  int lane = get_local_id(0);
  float sum = 0;
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) sum += a[i] * b[i];
  sums[lane] = sum;
  for (int step = 128; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < step) sums[lane] += sums[lane + step];
  }
  if (lane == 0) out[get_group_id(0)] = sums[0];
}

// Groups of 32 x 8 move tiles of 32 x 32.
kernel void transpose(global float* out, global const float* in, int n) {
  local float tile[32][33];
  int x = get_local_id(0), y = get_local_id(1);
  int left = get_group_id(0) * 32, top = get_group_id(1) * 32;
  for (int j = 0; j < 32; j += 8) tile[y + j][x] = in[(top + y + j) * n + left + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int j = 0; j < 32; j += 8) out[(left + y + j) * n + top + x] = tile[x][y + j];
}

kernel void stencil(global float* out, global const float* in, int n) {
  int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

// Groups of 16 x 16.
kernel void matrix_product(global float* out, global const float* a, global const float* b, int n) {
  local float tile_a[16][16], tile_b[16][16];
  int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    tile_a[y][x] = a[row * n + start + x];
    tile_b[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 16; ++k) sum += tile_a[y][k] * tile_b[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * n + column] = sum;
}

// Groups of 256. A body is its position and its mass.
kernel void n_body(global float4* out, global const float4* bodies, int n) {
  local float4 tile[256];
  int lane = get_local_id(0);
  float4 own = bodies[get_global_id(0)];
  float ax = 0, ay = 0, az = 0;
  for (int start = 0; start < n; start += 256) {
    tile[lane] = bodies[start + lane];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = 0; j < 256; ++j) {
      float4 other = tile[j];
      float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
      float inverse = rsqrt(dx * dx + dy * dy + dz * dz + 0.01f);
      float pull = other.w * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = (float4)(ax, ay, az, 0);
}

kernel void add_one(global int* counter, global const float* unused, int amount) {
  *counter += amount;
}
