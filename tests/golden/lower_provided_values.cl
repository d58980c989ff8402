// targets: opencl:cpu
kernel void k(global int *out) { *out = work_group_broadcast(*out, 0); }
