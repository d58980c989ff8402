// targets: cuda
kernel void guarded(global const float *a, global const float *b, global float *sum, int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  sum[i] = a[i] + b[i];
}

kernel void untouched_volatile(volatile global float *x) { x[get_global_id(0)] = x[0]; }

kernel void untouched_waiting(global int *flags) {
  while (!flags[get_global_id(0)]) {}
}

kernel void untouched_compute_bound(global float *x, int steps) {
  for (int i = 0; i < steps; ++i) x[get_global_id(0)] *= 2;
}
