// What the optimiser's `stage_rows` calls. All of a group's threads make each call, and between
// calls each touches only its own part of the stage.
#include "library.h"
#include "module/staging.hpp"

#define IN_LINE SUPPLIED __attribute__((always_inline))
#define NOTE_OF(thread) stage[(thread) * staging_pitch + staged_length]

// One thread moves what another has stored, or is about to load.
#define MEET() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

/// Brings each thread `length` vectors from `start` bytes into the buffer. Neighbouring threads
/// load neighbouring vectors.
IN_LINE void koine_load_rows(local uint4* stage, uint thread, const global uchar* buffer,
                             long start, uint length) {
  NOTE_OF(thread).xy = as_uint2(start);
  MEET();
#pragma unroll
  for (uint turn = 0; turn < length; ++turn) {
    const uint row = (turn * staging_threads + thread) / length, column = thread % length;
    const global uint4* vectors = (const global uint4*)(buffer + as_long(NOTE_OF(row).xy));
    stage[row * staging_pitch + column] = vectors[column];
  }
  MEET();
}

IN_LINE void koine_store_rows(local uint4* stage, uint thread, global uchar* buffer, long start,
                              uint length) {
  NOTE_OF(thread).xy = as_uint2(start);
  MEET();
#pragma unroll
  for (uint turn = 0; turn < length; ++turn) {
    const uint row = (turn * staging_threads + thread) / length, column = thread % length;
    global uint4* vectors = (global uint4*)(buffer + as_long(NOTE_OF(row).xy));
    vectors[column] = stage[row * staging_pitch + column];
  }
  MEET();
}

IN_LINE int koine_any_row(local uint4* stage, uint thread, int holds) {
  NOTE_OF(thread).x = holds;
  MEET();
  uint any = 0;
  for (uint row = 0; row < staging_threads; ++row) any |= NOTE_OF(row).x;
  MEET();
  return any != 0;
}
