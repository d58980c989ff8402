// targets: cuda
kernel void k(global int *out, int n) {
  if (n) goto done;
  int skipped = 1, pair[2] = {2, 3};
  *out = skipped + pair[n];
done:;
  int untouched = 4;
  out[1] = untouched;
}
