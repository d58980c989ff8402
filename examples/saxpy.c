/* y = a x + y, through the C API. KOINE_BACKEND and KOINE_DEVICE choose the device. */

#include <koine/koine.h>
#include <stdio.h>
#include <stdlib.h>

static const char source[] =
    "kernel void saxpy(float a, global const float* x, global float* y) {\n"
    "  size_t i = get_global_id(0);\n"
    "  y[i] += a * x[i];\n"
    "}\n";

static void check(koine_status status) {
  if (status == KOINE_SUCCESS) return;
  fprintf(stderr, "%s: %s\n", koine_status_name(status), koine_last_message());
  exit(1);
}

int main(void) {
  koine_device* device;
  koine_queue* queue;
  koine_program* program;
  koine_kernel* saxpy;
  check(koine_device_select(NULL, NULL, &device));
  check(koine_queue_create(device, &queue));
  check(koine_program_from_source(device, source, NULL, &program));
  check(koine_kernel_create(program, "saxpy", &saxpy));

  float values[3] = {1, 2, 3};
  koine_buffer* x;
  koine_buffer* y;
  check(koine_buffer_create(queue, KOINE_FLOAT, 1, 3, values, &x));
  check(koine_buffer_create(queue, KOINE_FLOAT, 1, 3, values, &y));

  const koine_range range = koine_range_1d(3);
  const koine_argument arguments[] = {koine_real_argument(2), koine_buffer_argument(x),
                                      koine_buffer_argument(y)};
  check(koine_queue_launch(queue, saxpy, &range, arguments, 3));
  check(koine_queue_read(queue, y, 0, sizeof values, values));
  printf("y = %g %g %g\n", values[0], values[1], values[2]);

  koine_buffer_release(x);
  koine_buffer_release(y);
  koine_kernel_release(saxpy);
  koine_program_release(program);
  koine_queue_release(queue);
  return values[0] == 3 && values[1] == 6 && values[2] == 9 ? 0 : 1;
}
