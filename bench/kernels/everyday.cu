// The kernels of everyday.cl, as a CUDA programmer writes them.

extern "C" __global__ void triad(float* out, const float* a, const float* b, float s) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = a[i] + s * b[i];
}

extern "C" __global__ void dot_product(float* out, const float* a, const float* b, int n) {
  __shared__ float sums[256];
  int lane = threadIdx.x;
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + lane; i < n; i += gridDim.x * blockDim.x)
    sum += a[i] * b[i];
  sums[lane] = sum;
  for (int step = 128; step > 0; step /= 2) {
    __syncthreads();
    if (lane < step) sums[lane] += sums[lane + step];
  }
  if (lane == 0) out[blockIdx.x] = sums[0];
}

extern "C" __global__ void transpose(float* out, const float* in, int n) {
  __shared__ float tile[32][33];
  int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int j = 0; j < 32; j += 8) tile[y + j][x] = in[(top + y + j) * n + left + x];
  __syncthreads();
  for (int j = 0; j < 32; j += 8) out[(left + y + j) * n + top + x] = tile[x][y + j];
}

extern "C" __global__ void stencil(float* out, const float* in, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int i = y * n + x;
  if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
  out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

extern "C" __global__ void matrix_product(float* out, const float* a, const float* b, int n) {
  __shared__ float tile_a[16][16], tile_b[16][16];
  int x = threadIdx.x, y = threadIdx.y, column = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    tile_a[y][x] = a[row * n + start + x];
    tile_b[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += tile_a[y][k] * tile_b[k][x];
    __syncthreads();
  }
  out[row * n + column] = sum;
}

extern "C" __global__ void n_body(float4* out, const float4* bodies, int n) {
  __shared__ float4 tile[256];
  int lane = threadIdx.x, i = blockIdx.x * blockDim.x + lane;
  float4 own = bodies[i];
  float ax = 0, ay = 0, az = 0;
  for (int start = 0; start < n; start += 256) {
    tile[lane] = bodies[start + lane];
    __syncthreads();
    for (int j = 0; j < 256; ++j) {
      float4 other = tile[j];
      float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
      float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
      float pull = other.w * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    __syncthreads();
  }
  out[i] = make_float4(ax, ay, az, 0);
}

extern "C" __global__ void add_one(int* counter, const float* unused, int amount) {
  *counter += amount;
}
