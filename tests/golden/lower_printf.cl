// targets: opencl:cpu
kernel void k(int2 pair, double real) {
  printf("%v2d %5.2f%% %s\n", pair, real, pair.x ? "some" : "none");
}
