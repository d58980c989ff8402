// The device's half of `printf` and of the checks; core/module/report.hpp describes the buffer.
#include "primitives.h"

enum {
  ACCESS_WORDS = 7,
  RING_LENGTH = 32,
  SITE_WORDS = 3 + RING_LENGTH * ACCESS_WORDS,
  SITE_COUNT = 8,
};

SUPPLIED __attribute__((noinline)) int koine_print(const ulong* words, uint count) {
  global ulong* buffer = koine_report_buffer();
  global ulong* records = buffer + 2 + SITE_COUNT * SITE_WORDS;
  const ulong capacity = buffer[1];
  const ulong start = koine_count(buffer, count);
  if (start + count > capacity) {
    if (start < capacity) records[start] = 0;
    return -1;
  }
  for (uint i = 0; i < count; ++i) records[start + i] = words[i];
  return 0;
}

SUPPLIED int koine_report_failure(uint site, uint object, ulong offset, ulong size,
                                  ulong object_size) {
  const bool fits = size != 0 && size <= object_size && offset <= object_size - size;
  if (fits || object_size == ULONG_MAX) return 1;
  global ulong* failed = koine_report_buffer() + 2;
  for (int taken = 0;; failed += SITE_WORDS) {
    const uint holder = atomic_cmpxchg((global uint*)failed, 0U, site + 1);
    if (holder == 0 || holder == site + 1) break;
    if (++taken == SITE_COUNT) return 0;
  }
  koine_count(failed + 1, 1U);
  const ulong x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  const uint rank = x + y + z < UINT_MAX ? ~(uint)(x + y + z) : 1;
  if (atomic_max((global uint*)failed + 1, rank) >= rank) return 0;

  global ulong* access = failed + 3 + koine_count(failed + 2, 1U) % RING_LENGTH * ACCESS_WORDS;
  access[0] = object;
  access[1] = offset;
  access[2] = size;
  access[3] = object_size;
  access[4] = x;
  access[5] = y;
  access[6] = z;
  return 0;
}
