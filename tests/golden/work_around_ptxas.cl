// targets: cuda:sm_90
kernel void k(global short* x, global ulong* address, int n) {
  const int promoted = x[0];
  x[1] = promoted < 0 ? 0 : promoted;
  for (short i = 0; i < 4; ++i) x[i] += n < 0 ? 0 : n;  // Untouched.
  *address = (ulong)&n;
}
