#pragma once

// A child of `fork` has a copy of every object, but none of the threads that served it: a lock may
// be held for ever, and a driver's work never ends.

#include <atomic>
#include <cstdint>
#include <mutex>

namespace koine::os {

/// A member that tells whether its object was made before a `fork` that this process is a child of.
class Birthplace {
 public:
  Birthplace();

  bool is_inherited() const { return depth_ != current_depth.load(std::memory_order_relaxed); }

 private:
  static inline std::atomic<std::uint32_t> current_depth = 0;

  std::uint32_t depth_;
};

/// For the tables of the whole process, which a child goes on using: `fork` waits until it is free.
/// No other lock is taken under it.
std::mutex& table_mutex();

}  // namespace koine::os
