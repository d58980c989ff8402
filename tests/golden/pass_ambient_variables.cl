// targets: opencl:cpu
size_t me(void) { return get_local_id(0); }
size_t mirrored(void) { return get_local_size(0) - 1 - me(); }
int untouched(int x) { return x + 1; }

kernel void k(global int *out) { out[mirrored()] = untouched(out[me()]); }
