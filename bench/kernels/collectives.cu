// Each kernel of CUB's comes in two of its algorithms, `_a` and `_b`; the faster is the baseline.
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#define KERNEL extern "C" __global__ __launch_bounds__(256) void

__device__ unsigned global_id() { return blockIdx.x * 256 + threadIdx.x; }

KERNEL histogram(const unsigned* words, unsigned* bins) {
  __shared__ unsigned own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned i = 0; i < 16; ++i) {
    const unsigned word = words[blockIdx.x * 4096 + i * 256 + threadIdx.x];
    for (unsigned shift = 0; shift < 32; shift += 8) atomicAdd(&own[word >> shift & 255], 1);
  }
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

KERNEL sub_group_sum_int(const int* in, int* out) {
  int sum = in[global_id()];
#if __CUDA_ARCH__ >= 800
  sum = __reduce_add_sync(~0u, sum);
#else
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
#endif
  if (threadIdx.x % 32 == 0) out[global_id() / 32] = sum;
}

KERNEL sub_group_sum_float(const float* in, float* out) {
  float sum = in[global_id()];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
  if (threadIdx.x % 32 == 0) out[global_id() / 32] = sum;
}

#define DEFINE_SCAN(name, T, algorithm, Sum)             \
  KERNEL name(const T* in, T* out) {                     \
    using Scan = cub::BlockScan<T, 256, cub::algorithm>; \
    __shared__ Scan::TempStorage storage;                \
    T x = in[global_id()];                               \
    Scan(storage).Sum(x, x);                             \
    out[global_id()] = x;                                \
  }

#define DEFINE_KERNELS(T, variant, reduction, scan)               \
  KERNEL group_sum_##T##variant(const T* in, T* out) {            \
    using Reduce = cub::BlockReduce<T, 256, cub::reduction>;      \
    __shared__ Reduce::TempStorage storage;                       \
    const T sum = Reduce(storage).Sum(in[global_id()]);           \
    if (threadIdx.x == 0) out[blockIdx.x] = sum;                  \
  }                                                               \
  DEFINE_SCAN(inclusive_scan_##T##variant, T, scan, InclusiveSum) \
  DEFINE_SCAN(exclusive_scan_##T##variant, T, scan, ExclusiveSum)
DEFINE_KERNELS(int, _a, BLOCK_REDUCE_WARP_REDUCTIONS, BLOCK_SCAN_WARP_SCANS)
DEFINE_KERNELS(int, _b, BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_SCAN_RAKING)
DEFINE_KERNELS(float, _a, BLOCK_REDUCE_WARP_REDUCTIONS, BLOCK_SCAN_WARP_SCANS)
DEFINE_KERNELS(float, _b, BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_SCAN_RAKING)
