#ifndef KOINE_KOINE_H
#define KOINE_KOINE_H

/* Koine's C API, for C99 and for any language that can call C. docs/c.md describes it.
 *
 * - A function that can fail returns a status, and `koine_last_message` says why. Its results come
 *   through the last parameters. A handle among them is null after a failure.
 * - Release each handle once. Work in flight keeps what it uses, so the order does not matter.
 * - Set `struct_size` to the size of the struct as you compiled it, and unused members to zero.
 *   Later releases only add members at the end, for which zero means what it does today.
 * - Any thread may use any handle. Sizes and offsets count bytes, unless they say otherwise. */

/* NOLINTBEGIN(modernize-use-nullptr,modernize-use-using): this is C. */

#include <koine/detail/export.h>
#include <stddef.h>
#include <stdint.h>

#define KOINE_C_API KOINE_API

#ifdef __cplusplus
extern "C" {
#endif

typedef struct koine_device koine_device; /* It lasts as long as the process. */
typedef struct koine_queue koine_queue;
typedef struct koine_event koine_event;
typedef struct koine_buffer koine_buffer;
typedef struct koine_program koine_program;
typedef struct koine_kernel koine_kernel;
typedef struct koine_graph koine_graph;

/* Failures */

/* These are the codes of `koine::Error`. A later release may add more. */
typedef int32_t koine_status;
enum {
  KOINE_SUCCESS = 0,
  KOINE_INVALID_ARGUMENT = 1,
  KOINE_OUT_OF_RANGE = 2,
  KOINE_LIMIT_EXCEEDED = 3,
  KOINE_OUT_OF_MEMORY = 4,
  KOINE_NO_DEVICE = 5,
  KOINE_UNSUPPORTED = 6,
  KOINE_INVALID_SOURCE = 7,
  KOINE_INVALID_OPTIONS = 8,
  KOINE_INVALID_BINARY = 9,
  KOINE_NO_COMPILER = 10,
  KOINE_FILE_ERROR = 11,
  KOINE_KERNEL_FAULT = 12,
  KOINE_FAILED_CHECK = 13,
  KOINE_DRIVER_ERROR = 14,
  KOINE_INTERNAL_ERROR = 15
};

/* Of this thread's last failure, until its next. It is never null. */
KOINE_C_API const char* koine_last_message(void);
/* Such as "KOINE_OUT_OF_RANGE". It is never null. */
KOINE_C_API const char* koine_status_name(koine_status status);
KOINE_C_API const char* koine_version(void);

/* Types */

/* With a width, the type of a value or of a buffer's elements. The width is the number of lanes,
 * where 0 means 1, or else the size of the struct. */
typedef int32_t koine_type;
enum {
  KOINE_BYTES = 0, /* Untyped, so that it suits any parameter. */
  KOINE_BOOL = 1,
  KOINE_CHAR = 2,
  KOINE_UCHAR = 3,
  KOINE_SHORT = 4,
  KOINE_USHORT = 5,
  KOINE_INT = 6,
  KOINE_UINT = 7,
  KOINE_LONG = 8,
  KOINE_ULONG = 9,
  KOINE_HALF = 10,
  KOINE_FLOAT = 11,
  KOINE_DOUBLE = 12,
  KOINE_STRUCT = 13
};

/* Devices */

enum { KOINE_DEVICE_GPU = 0, KOINE_DEVICE_ACCELERATOR = 1, KOINE_DEVICE_CPU = 2 };

/* Its strings last as long as the process. */
typedef struct koine_device_info {
  size_t struct_size;
  const char* backend; /* "cuda", "hip" or "opencl". */
  const char* name;
  const char* vendor;
  const char* driver_version;
  const char* target; /* What its kernels are compiled for, such as "cuda:sm_90". */
  uint64_t memory_size;
  uint64_t max_buffer_size;
  uint64_t local_memory_size;
  uint32_t index; /* Within its back end. */
  int32_t type;
  uint32_t compute_units;
  uint32_t max_group_size;
  uint32_t sub_group_size;
  int32_t has_fp64;
} koine_device_info;

/* The best device that fits. `name` is a number within the back end, or part of a device's name.
 * What is null or empty comes from KOINE_BACKEND and KOINE_DEVICE. */
KOINE_C_API koine_status koine_device_select(const char* backend, const char* name,
                                             koine_device** device);
/* Gives the number of a back end's devices, or of all if it is null, and the first `room` of them,
 * best first. */
KOINE_C_API koine_status koine_device_list(const char* backend, size_t room, koine_device** devices,
                                           size_t* count);
KOINE_C_API koine_status koine_device_get_info(const koine_device* device, koine_device_info* info);

/* Queues and events */

KOINE_C_API koine_status koine_queue_create(const koine_device* device, koine_queue** queue);
/* Waits for its work. Like every release, it takes null too. */
KOINE_C_API void koine_queue_release(koine_queue* queue);
/* Blocks until the work so far is done, and gives what went wrong in it. */
KOINE_C_API koine_status koine_queue_wait(koine_queue* queue);
/* An event for the work so far. */
KOINE_C_API koine_status koine_queue_record(koine_queue* queue, int32_t is_timed,
                                            koine_event** event);
/* Later work waits for an event of any queue or device. The host does not. */
KOINE_C_API koine_status koine_queue_wait_for(koine_queue* queue, const koine_event* event);

/* What later launches print goes to `receiver`, on any thread, and does not end in a zero byte. */
typedef void (*koine_print_receiver)(const char* text, size_t length, void* user_data);
KOINE_C_API koine_status koine_queue_print_to(koine_queue* queue, koine_print_receiver receiver,
                                              void* user_data);

KOINE_C_API void koine_event_release(koine_event* event);
KOINE_C_API koine_status koine_event_wait(const koine_event* event);
KOINE_C_API koine_status koine_event_is_complete(const koine_event* event, int32_t* is_complete);
/* The device's time between two timed events. It waits for both. */
KOINE_C_API koine_status koine_event_seconds_between(const koine_event* start,
                                                     const koine_event* end, double* seconds);

/* Buffers */

/* `count` elements on the queue's device: a copy of `contents`, or undefined if that is null. */
KOINE_C_API koine_status koine_buffer_create(koine_queue* queue, koine_type type, uint32_t width,
                                             uint64_t count, const void* contents,
                                             koine_buffer** buffer);
/* `count` elements of a type from `offset` on, in the same memory. */
KOINE_C_API koine_status koine_buffer_view(const koine_buffer* buffer, uint64_t offset,
                                           koine_type type, uint32_t width, uint64_t count,
                                           koine_buffer** view);
KOINE_C_API void koine_buffer_release(koine_buffer* buffer);
/* 0 for null. */
KOINE_C_API uint64_t koine_buffer_size(const koine_buffer* buffer);

/* These two wait. */
KOINE_C_API koine_status koine_queue_read(koine_queue* queue, const koine_buffer* source,
                                          uint64_t offset, uint64_t size, void* target);
KOINE_C_API koine_status koine_queue_write(koine_queue* queue, koine_buffer* target,
                                           uint64_t offset, uint64_t size, const void* source);
/* Leave the host's memory alive and alone until the queue, or a later event, has been waited for.
 */
KOINE_C_API koine_status koine_queue_read_async(koine_queue* queue, const koine_buffer* source,
                                                uint64_t offset, uint64_t size, void* target);
KOINE_C_API koine_status koine_queue_write_async(koine_queue* queue, koine_buffer* target,
                                                 uint64_t offset, uint64_t size,
                                                 const void* source);
/* The two have the same size. One of them may be on another device. */
KOINE_C_API koine_status koine_queue_copy(koine_queue* queue, const koine_buffer* source,
                                          koine_buffer* target);
KOINE_C_API koine_status koine_queue_fill(koine_queue* queue, koine_buffer* target,
                                          const void* pattern, size_t pattern_size);

/* Programs */

/* `options` are as `clBuildProgram` takes them, or null. A file has source text or is a .kbin. If a
 * source does not build, the message is the compiler's diagnostics. */
KOINE_C_API koine_status koine_program_from_file(const koine_device* device, const char* path,
                                                 const char* options, koine_program** program);
KOINE_C_API koine_status koine_program_from_source(const koine_device* device, const char* text,
                                                   const char* options, koine_program** program);
/* From the bytes of a .kbin. */
KOINE_C_API koine_status koine_program_from_binary(const koine_device* device, const void* bytes,
                                                   size_t size, const char* options,
                                                   koine_program** program);
KOINE_C_API void koine_program_release(koine_program* program);
/* These strings last as long as the handle. Past the last kernel, its name is null. */
KOINE_C_API const char* koine_program_warnings(const koine_program* program);
KOINE_C_API const char* koine_program_kernel_name(const koine_program* program, size_t index);

enum {
  KOINE_PARAMETER_VALUE = 0,
  KOINE_PARAMETER_GLOBAL_POINTER = 1,
  KOINE_PARAMETER_CONSTANT_POINTER = 2,
  KOINE_PARAMETER_LOCAL_POINTER = 3,
  KOINE_PARAMETER_IMAGE = 4,
  KOINE_PARAMETER_SAMPLER = 5,
  KOINE_PARAMETER_PIPE = 6,
  KOINE_PARAMETER_QUEUE = 7
};

/* Its strings last as long as the kernel's handle. */
typedef struct koine_parameter {
  size_t struct_size;
  const char* name;
  const char* spelling; /* The type as declared, without qualifiers. */
  int32_t kind;
  koine_type type; /* Of the value, or of what the pointer points to. */
  uint32_t width;
  int32_t is_const;
} koine_parameter;

KOINE_C_API koine_status koine_kernel_create(const koine_program* program, const char* name,
                                             koine_kernel** kernel);
KOINE_C_API void koine_kernel_release(koine_kernel* kernel);
/* 0 for null. */
KOINE_C_API size_t koine_kernel_parameter_count(const koine_kernel* kernel);
KOINE_C_API koine_status koine_kernel_get_parameter(const koine_kernel* kernel, size_t index,
                                                    koine_parameter* parameter);

/* Launches */

typedef struct koine_range {
  size_t struct_size;
  uint64_t dimensions;
  uint64_t global_size[3];
  uint64_t local_size[3]; /* All zero where Koine is to choose. */
  uint64_t offset[3];
} koine_range;

enum {
  KOINE_ARGUMENT_BUFFER = 0,  /* `buffer`, which may be null. */
  KOINE_ARGUMENT_INTEGER = 1, /* `integer`, which must fit its parameter exactly. */
  KOINE_ARGUMENT_REAL = 2,    /* `real`, which rounds to its parameter's type. */
  KOINE_ARGUMENT_VALUE = 3,   /* One `type` at `value`; as KOINE_BYTES, `size` bytes. */
  KOINE_ARGUMENT_LOCAL = 4,   /* `size` bytes of local memory. */
  KOINE_ARGUMENT_DEVICE_QUEUE = 5
};

typedef struct koine_argument {
  size_t struct_size; /* It is also the step from one argument of a list to the next. */
  int32_t kind;
  koine_type type;
  uint64_t width;
  const koine_buffer* buffer;
  int64_t integer;
  double real;
  const void* value;
  uint64_t size;
} koine_argument;

/* Checks the arguments against the kernel's signature, and copies them. */
KOINE_C_API koine_status koine_queue_launch(koine_queue* queue, const koine_kernel* kernel,
                                            const koine_range* range,
                                            const koine_argument* arguments, size_t count);

/* Graphs */

KOINE_C_API koine_status koine_graph_create(const koine_device* device, koine_graph** graph);
KOINE_C_API void koine_graph_release(koine_graph* graph);
/* Adds a launch. `step`, which may be null, gets its number for `koine_graph_set`. */
KOINE_C_API koine_status koine_graph_launch(koine_graph* graph, const koine_kernel* kernel,
                                            const koine_range* range,
                                            const koine_argument* arguments, size_t count,
                                            size_t* step);
KOINE_C_API koine_status koine_graph_copy(koine_graph* graph, const koine_buffer* source,
                                          koine_buffer* target);
KOINE_C_API koine_status koine_graph_fill(koine_graph* graph, koine_buffer* target,
                                          const void* pattern, size_t pattern_size);
/* The step of the kernel's launch number `index`, counting from 0. */
KOINE_C_API koine_status koine_graph_find_launch(const koine_graph* graph,
                                                 const koine_kernel* kernel, size_t index,
                                                 size_t* step);
/* Changes one argument, for later runs. */
KOINE_C_API koine_status koine_graph_set(koine_graph* graph, size_t step, const char* parameter,
                                         const koine_argument* argument);
KOINE_C_API koine_status koine_queue_run(koine_queue* queue, const koine_graph* graph);

/* Calls `work`, and gives what it queued as a graph, in place of running it. If `work` returns a
 * failure, that is the result, and its work is dropped. */
typedef koine_status (*koine_work)(koine_queue* queue, void* user_data);
KOINE_C_API koine_status koine_queue_capture(koine_queue* queue, koine_work work, void* user_data,
                                             koine_graph** graph);

/* Native handles */

/* The bits of a driver's handle or of a device's address. docs/interop.md has the rules. */
typedef uintptr_t koine_native;

/* CUDA's or HIP's number for the device, and its `CUcontext` or `cl_context`. */
KOINE_C_API koine_status koine_device_get_native(const koine_device* device, int32_t* ordinal,
                                                 koine_native* context);
KOINE_C_API koine_status koine_queue_get_native(koine_queue* queue, koine_native* stream);
KOINE_C_API koine_status koine_event_get_native(const koine_event* event, koine_native* handle);
/* An address and an offset of 0; on OpenCL, a `cl_mem` and where the buffer starts in it. */
KOINE_C_API koine_status koine_buffer_get_native(const koine_buffer* buffer, koine_native* memory,
                                                 uint64_t* offset);

KOINE_C_API koine_status koine_queue_from_native(const koine_device* device, koine_native stream,
                                                 koine_queue** queue);
KOINE_C_API koine_status koine_event_from_native(const koine_device* device, koine_native handle,
                                                 koine_event** event);
/* Koine never frees the memory, so keep it until the work that uses it is done. */
KOINE_C_API koine_status koine_buffer_from_native(const koine_device* device, koine_native memory,
                                                  koine_type type, uint32_t width, uint64_t count,
                                                  koine_buffer** buffer);

/* Short ways to write ranges and arguments in C */

static inline koine_range koine_range_3d(uint64_t x, uint64_t y, uint64_t z) {
  const koine_range range = {sizeof(koine_range), 3, {x, y, z}, {0, 0, 0}, {0, 0, 0}};
  return range;
}

static inline koine_range koine_range_2d(uint64_t x, uint64_t y) {
  koine_range range = koine_range_3d(x, y, 1);
  range.dimensions = 2;
  return range;
}

static inline koine_range koine_range_1d(uint64_t x) {
  koine_range range = koine_range_3d(x, 1, 1);
  range.dimensions = 1;
  return range;
}

static inline koine_argument koine_argument_of_kind(int32_t kind) {
  const koine_argument argument = {
      sizeof(koine_argument), kind, KOINE_BYTES, 0, NULL, 0, 0, NULL, 0};
  return argument;
}

static inline koine_argument koine_buffer_argument(const koine_buffer* buffer) {
  koine_argument argument = koine_argument_of_kind(KOINE_ARGUMENT_BUFFER);
  argument.buffer = buffer;
  return argument;
}

static inline koine_argument koine_integer_argument(int64_t integer) {
  koine_argument argument = koine_argument_of_kind(KOINE_ARGUMENT_INTEGER);
  argument.integer = integer;
  return argument;
}

static inline koine_argument koine_real_argument(double real) {
  koine_argument argument = koine_argument_of_kind(KOINE_ARGUMENT_REAL);
  argument.real = real;
  return argument;
}

static inline koine_argument koine_value_argument(koine_type type, uint32_t width,
                                                  const void* value) {
  koine_argument argument = koine_argument_of_kind(KOINE_ARGUMENT_VALUE);
  argument.type = type;
  argument.width = width;
  argument.value = value;
  return argument;
}

static inline koine_argument koine_local_argument(uint64_t size) {
  koine_argument argument = koine_argument_of_kind(KOINE_ARGUMENT_LOCAL);
  argument.size = size;
  return argument;
}

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-use-nullptr,modernize-use-using) */

#endif
