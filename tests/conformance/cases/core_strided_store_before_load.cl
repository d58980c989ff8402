// about: a store stays before the same work-item's load, when a vectoriser would join it to a later store
// run: --global 32 --local 32 --arg p=iota:64 --arg shift=0
// expect: p = 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100 100
kernel void k(global float* p, int shift) {
  const int i = 2 * get_global_id(0);
  p[i] = 100;
  p[i + 1] = p[i + shift];
}
