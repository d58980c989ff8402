#pragma once

// The report buffer, through which a launch prints and tells of failed checks.
// core/builtins/report.cl writes what this file describes.

#include "module/layout.hpp"

#ifdef __cplusplus
namespace koine::module {
#endif

/// The size of an object whose bounds are not known. Every access to it is made.
KOINE_CONSTANT(uint64_t, unknown_size, ~(uint64_t)0);

KOINE_CONSTANT(unsigned, failure_ring_length, 32);
KOINE_CONSTANT(unsigned, most_failed_sites, 8);

KOINE_STRUCT(FailedAccess) {
  uint64_t object;  ///< An index into `Checks::objects`.
  int64_t offset;   ///< Within the object. This and the sizes count bytes.
  uint64_t size;
  uint64_t object_size;
  KOINE_ARRAY(uint64_t, work_item, 3);
};

/// The failures at one site. The one to show is that of the lowest work-item, by the sum of its
/// ids, so that the report is the same from run to run.
KOINE_STRUCT(FailedSite) {
  uint32_t site;    ///< An index into `Checks::sites`, plus one; 0 while this is free.
  uint32_t lowest;  ///< The complement of the lowest sum so far.
  uint64_t count;
  /// Each failure that lowers the sum takes the next place in this ring.
  uint64_t places_taken;
  KOINE_ARRAY(FailedAccess, ring, failure_ring_length);
};

/// The records of `printf` follow it, as 8-byte words.
KOINE_STRUCT(ReportHeader) {
  /// A call adds its record's length, and writes the record if it fits. The first that does not fit
  /// writes 0, if there is room for that.
  uint64_t words_asked;
  uint64_t capacity;  ///< In words, after this header.
  /// Taken in order. A site that fails once all are taken goes unreported.
  KOINE_ARRAY(FailedSite, failures, most_failed_sites);
};

#ifdef __cplusplus
}  // namespace koine::module
#endif
