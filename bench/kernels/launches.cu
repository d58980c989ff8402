// The twins of launches.cl.

extern "C" __global__ void count_early(int* counter, const float* unused, int amount) {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
  *counter += amount;
}

extern "C" __global__ void count_plain(int* __restrict__ counter, const float* unused, int amount) {
  *counter += amount;
}
