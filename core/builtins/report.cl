// The device's half of `printf` and of the checks.
#include "module/report.hpp"
#include "primitives.h"

// Places in a `ReportHeader`, a `FailedSite` and a `FailedAccess`, in words.
enum {
  WORDS_ASKED = WORD_OF(ReportHeader, words_asked),
  CAPACITY = WORD_OF(ReportHeader, capacity),
  FAILURES = WORD_OF(ReportHeader, failures),
  RECORDS = WORDS_IN(ReportHeader),
};
enum {
  SITE_HALF = __builtin_offsetof(FailedSite, site) / sizeof(uint),
  LOWEST_HALF = __builtin_offsetof(FailedSite, lowest) / sizeof(uint),
  COUNT = WORD_OF(FailedSite, count),
  PLACES_TAKEN = WORD_OF(FailedSite, places_taken),
  RING = WORD_OF(FailedSite, ring),
  SITE_WORDS = WORDS_IN(FailedSite),
};
enum {
  OBJECT = WORD_OF(FailedAccess, object),
  OFFSET = WORD_OF(FailedAccess, offset),
  ACCESS_SIZE = WORD_OF(FailedAccess, size),
  OBJECT_SIZE = WORD_OF(FailedAccess, object_size),
  ITEM_X = WORD_OF(FailedAccess, work_item),
  ITEM_Y,
  ITEM_Z,
  ACCESS_WORDS = WORDS_IN(FailedAccess),
};

SUPPLIED __attribute__((noinline)) int koine_print(const ulong* words, uint count) {
  global ulong* buffer = koine_report_buffer();
  global ulong* records = buffer + RECORDS;
  const ulong capacity = buffer[CAPACITY];
  const ulong start = koine_count(buffer + WORDS_ASKED, count);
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
  if (fits || object_size == unknown_size) return 1;
  global ulong* failed = koine_report_buffer() + FAILURES;
  for (int taken = 0;; failed += SITE_WORDS) {
    const uint holder = atomic_cmpxchg((global uint*)failed + SITE_HALF, 0U, site + 1);
    if (holder == 0 || holder == site + 1) break;
    if (++taken == most_failed_sites) return 0;
  }
  koine_count(failed + COUNT, 1U);
  const ulong x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
  const uint rank = x + y + z < UINT_MAX ? ~(uint)(x + y + z) : 1;
  if (atomic_max((global uint*)failed + LOWEST_HALF, rank) >= rank) return 0;

  global ulong* access =
      failed + RING + koine_count(failed + PLACES_TAKEN, 1U) % failure_ring_length * ACCESS_WORDS;
  access[OBJECT] = object;
  access[OFFSET] = offset;
  access[ACCESS_SIZE] = size;
  access[OBJECT_SIZE] = object_size;
  access[ITEM_X] = x;
  access[ITEM_Y] = y;
  access[ITEM_Z] = z;
  return 0;
}
