// targets: opencl:cpu
float next(int *i) { return (*i)++; }

kernel void k(global float *x, global void *bytes, int i) {
  bool flag = i;
  x[i++] += 2.0f * x[0];
  x[i] += x[1] * next(&i);
  x[2] = flag--;
  bytes += 4;
  x[3] *= 2.0f;  // Untouched.
}
