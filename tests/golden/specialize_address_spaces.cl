// targets: opencl:cpu
int *advanced(int *p) { return p + 1; }
void copy(int *to, const int *from) { *to = *from; }

kernel void k(global int *data, local int *shared) {
  int own = 0;
  int *always_global = 0;
  always_global = advanced(data);
  copy(&own, always_global);
  copy(advanced(shared), &own);
}
