// targets: opencl:cpu
global int counts[1000] = {[2] = 7};
global int *global last = &counts[999];
constant int untouched[] = {1, 2};

kernel void k(int i) {
  static global int calls;
  *last = ++calls + untouched[i];
}
