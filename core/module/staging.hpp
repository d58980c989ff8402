#pragma once

// The local memory through which a group loads and stores its work-items' rows together. It is
// counted in `uint4`s.

#include "module/layout.hpp"

#ifdef __cplusplus
namespace koine::module {
#endif

KOINE_CONSTANT(unsigned, staging_threads, 64);
/// The most of a row that is moved at once: a cache line.
KOINE_CONSTANT(unsigned, staged_length, 8);
/// Each thread has that much and one more, which says where its row is, and keeps the rows in
/// different banks.
KOINE_CONSTANT(unsigned, staging_pitch, 9);

#ifdef __cplusplus
}  // namespace koine::module
#endif
