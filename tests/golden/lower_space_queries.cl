// targets: cuda
int where(int *p) { return to_local(p) ? 1 : get_fence(p); }

kernel void k(global int *out) { *out = where(out); }
