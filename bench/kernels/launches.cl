// Kernels that do next to nothing, and count their own runs.

kernel void count_early(global int* counter, global const float* unused, int amount) {
  *counter += amount;
}

// With `restrict`, Koine does not let a kernel start before the one before it has ended.
kernel void count_plain(global int* restrict counter, global const float* unused, int amount) {
  *counter += amount;
}
