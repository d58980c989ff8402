// Dynamic parallelism, for `spawn` and `chain` of resources.cl.

__global__ void child(int* out, int parent) { out[parent * 32 + threadIdx.x] = parent; }

extern "C" __global__ void spawn(int* out) {
  child<<<1, 32, 0, cudaStreamFireAndForget>>>(out, blockIdx.x * blockDim.x + threadIdx.x);
}

extern "C" __global__ void chain(int* out, int level, int depth) {
  out[level] = level;
  if (level + 1 < depth) chain<<<1, 1, 0, cudaStreamTailLaunch>>>(out, level + 1, depth);
}
