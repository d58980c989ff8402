__device__ unsigned char to_byte(float x) { return __float2uint_rn(__saturatef(x) * 255); }

extern "C" __global__ void resize(cudaTextureObject_t from, uchar4* to, float scale) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const float4 c = tex2D<float4>(from, (x + 0.5f) * scale, (y + 0.5f) * scale);
  to[y * gridDim.x * blockDim.x + x] =
      make_uchar4(to_byte(c.x), to_byte(c.y), to_byte(c.z), to_byte(c.w));
}

extern "C" __global__ void project(cudaTextureObject_t volume, float* sums, float scale) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int step = 0; step < 256; ++step)
    sum += tex3D<float>(volume, x * scale + step * 0.125f, y * scale, step * 0.875f);
  sums[y * gridDim.x * blockDim.x + x] = sum;
}

// One atomic operation a warp.
extern "C" __global__ void keep_large(const float* values, float* kept, unsigned* count) {
  const float x = values[blockIdx.x * blockDim.x + threadIdx.x];
  const unsigned lane = threadIdx.x % 32, keepers = __ballot_sync(~0u, x > 0.5f);
  unsigned first = 0;
  if (lane == 0) first = atomicAdd(count, __popc(keepers));
  first = __shfl_sync(~0u, first, 0);
  if (x > 0.5f) kept[first + __popc(keepers & ((1u << lane) - 1))] = x;
}
