// shapes.cl as CUDA. Ids are 32-bit, as a CUDA programmer has them.

using uchar = unsigned char;
using uint = unsigned;

__device__ inline unsigned get_global_id(int dimension) {
  return dimension == 0 ? blockIdx.x * blockDim.x + threadIdx.x
                        : blockIdx.y * blockDim.y + threadIdx.y;
}

__device__ inline unsigned get_local_id(int dimension) {
  return dimension == 0 ? threadIdx.x : threadIdx.y;
}
__device__ inline unsigned get_local_size(int dimension) {
  return dimension == 0 ? blockDim.x : blockDim.y;
}
__device__ inline unsigned get_group_id(int dimension) {
  return dimension == 0 ? blockIdx.x : blockIdx.y;
}

// CUDA's own macro expands to the word `global`, which is about to mean nothing.
#undef __global__
#define kernel extern "C" __attribute__((__global__))
#define global
#define local __shared__
#define barrier(flags) __syncthreads()
#define atomic_add atomicAdd

#include "shapes.cl"
