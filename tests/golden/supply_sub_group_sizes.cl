// targets: opencl:cpu
int next(int x) { return sub_group_shuffle_xor(x, 1); }

__attribute__((intel_reqd_sub_group_size(4))) kernel void sized(global int* x) { *x = next(*x); }

// It keeps the device's own sub-groups, and so its own copy of `next`.
kernel void plain(global int* x) { *x = next(*x); }
