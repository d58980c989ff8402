// targets: opencl:cpu
typedef struct { int* place; } Holder;
kernel void k(global Holder* holder) {
  int own = 1, *still_private = &own;
  *holder->place = *still_private;
}
