// How the built-in library and the files of intrinsics are written.
//
// Each file is OpenCL C 2.0 with every built-in declared, and is turned into typed trees when Koine
// is built. A kernel gets only the functions it reaches. A call, from a kernel or from the library,
// is resolved by name and parameter types (address spaces and qualifiers aside): first in the
// target's intrinsics, then in the library. So a function that takes a pointer is written once,
// with a generic pointer, and an intrinsic replaces the library's function for all its callers.
//
// A call with vector operands that has no definition of its own is made lane by lane from the
// scalar one: scalar operands go to every lane, a pointer to a vector becomes a pointer to each
// lane, and `convert_int4_sat` uses `convert_int_sat`. A call with `half` operands that has no
// definition is made through `float`.
//
// `half` has arithmetic here. Its casts are calls of `convert_*`, and its operators are calls of
// `koine_add`, `koine_subtract`, `koine_multiply` and `koine_divide` (comparisons go through
// `float`), so those functions must work on its bits or through other types.
#pragma once

/// A function of OpenCL C 1.2. An OpenCL driver has its own, which is called instead, vectors and
/// all, unless the call involves `half`. Without a body, other targets need an intrinsic for it.
#define STANDARD __attribute__((overloadable, annotate("standard")))

/// A function that is Koine's on every target: helpers, what OpenCL C 1.2 lacks, and what drivers
/// get wrong or compute differently from each other.
#define SUPPLIED __attribute__((overloadable))

/// With either of the above: it gives 1 for true, but its vector forms give -1.
#define PREDICATE __attribute__((annotate("predicate")))

/// On a declaration: the call is this expression of the target's language, in which `$0`, `$1`...
/// stand for the operands, each at most once. It must bind as tightly as a call does.
#define INTRINSIC(expression) __attribute__((overloadable, annotate("expression:" expression)))

/// On a declaration: the function has these statements of the target's language as its body, with
/// `$0`, `$1`... for its parameters. `half` is spelled as a 16-bit unsigned integer everywhere.
#define INTRINSIC_BODY(statements) __attribute__((overloadable, annotate("body:" statements)))

// The hardware's view of one launch, which every target defines. Work-item functions are built on
// these by the compiler, and the library calls those like any kernel.
SUPPLIED uint koine_thread_x(void), koine_thread_y(void), koine_thread_z(void);
SUPPLIED uint koine_threads_x(void), koine_threads_y(void), koine_threads_z(void);
SUPPLIED uint koine_group_x(void), koine_group_y(void), koine_group_z(void);
SUPPLIED uint koine_groups_x(void), koine_groups_y(void), koine_groups_z(void);

// Given by the compiler.

/// See core/module/report.hpp.
SUPPLIED global ulong* koine_report_buffer(void);

/// 8 bytes of local memory for each work-item of the largest group the kernel can have, and 64
/// more. Kernels that do not reach this call do not have them.
SUPPLIED local ulong* koine_item_scratch(void);

/// 1,024 bytes of local memory, likewise.
SUPPLIED local ulong* koine_group_scratch(void);

/// The parts of an image, which core/module/image.hpp describes. Access qualifiers play no part in
/// resolving a call, so one definition serves all three.
#define KOINE_DECLARE_IMAGE(Image)                             \
  SUPPLIED global uchar* koine_image_pixels(read_write Image); \
  SUPPLIED uint8 koine_image_shape(read_write Image);          \
  SUPPLIED ulong4 koine_image_textures(read_write Image);
KOINE_DECLARE_IMAGE(image1d_t)
KOINE_DECLARE_IMAGE(image1d_buffer_t)
KOINE_DECLARE_IMAGE(image1d_array_t)
KOINE_DECLARE_IMAGE(image2d_t)
KOINE_DECLARE_IMAGE(image2d_array_t)
KOINE_DECLARE_IMAGE(image3d_t)
KOINE_DECLARE_IMAGE(image2d_depth_t)
KOINE_DECLARE_IMAGE(image2d_array_depth_t)

/// The enqueue buffer and this launch's ticket: see core/module/enqueue.hpp.
SUPPLIED global ulong* koine_enqueue_buffer(void);
SUPPLIED uint koine_ticket(void);

// In a signature `sampler_t` and `event_t` are `uint`, and `reserve_id_t`, `clk_event_t` and
// `queue_t` are `ulong`: write those.

// Called by the compiler.

// A pipe is a `global ulong *` to the header in core/module/pipe.hpp, then its
// packets. Each pipe function `f` is a call of `koine_f` with the same operands, but that
// `koine_read_pipe` and `koine_write_pipe` take no packet: they give the `ulong` number of the slot
// to copy it from or to, or `ULONG_MAX` on failure.

/// Records that a check has failed, and gives 0; or gives 1 if the access fits after all, or the
/// object's size is unknown. An assertion's sizes are 0.
SUPPLIED int koine_report_failure(uint site, uint object, ulong offset, ulong size,
                                  ulong object_size);

/// Appends `count` words to the report buffer; gives 0, or -1 if they do not fit.
SUPPLIED int koine_print(const ulong* words, uint count);
