// targets: opencl
constant int passed[] = {1, 2};
constant int only_indexed[] = {3, 4};

int second(constant int *values) { return values[1]; }

kernel void k(constant int *given, global int *out) {
  *out = second(given) + second(passed) + only_indexed[*out];
}
