#pragma once

#include "module/layout.hpp"

#ifdef __cplusplus
namespace koine::module {
#endif

/// The packets follow it. The counters only grow, and a packet's slot is its number modulo the
/// capacity. Each has a cache line of its own.
KOINE_STRUCT(PipeHeader) {
  uint64_t capacity;
  KOINE_ARRAY(uint64_t, after_capacity, 7);
  uint64_t ever_read;
  KOINE_ARRAY(uint64_t, after_read, 7);
  uint64_t ever_written;
  KOINE_ARRAY(uint64_t, after_written, 15);
};

#ifdef __cplusplus
}  // namespace koine::module
#endif
