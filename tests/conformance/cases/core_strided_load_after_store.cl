// about: a load sees the same work-item's store, when a vectoriser would join it to an earlier load
// run: --global 32 --local 32 --arg p=iota:64 --arg e=zeros:32
// expect: p = 2 2 6 4 10 6 14 8 18 10 22 12 26 14 30 16 34 18 38 20 42 22 46 24 50 26 54 28 58 30 62 32 66 34 70 36 74 38 78 40 82 42 86 44 90 46 94 48 98 50 102 52 106 54 110 56 114 58 118 60 122 62 126 64
kernel void k(global float* p, global float* e) {
  const int i = get_global_id(0);
  global struct { float x, v; }* all = (global void*)p;
  all[i].v += 1;
  e[i] = 7;
  all[i].x += all[i].v;
}
