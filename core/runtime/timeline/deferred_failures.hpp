#pragma once

#include <exception>
#include <mutex>
#include <vector>

#include "support/os/fork.hpp"

namespace koine::detail {

/// What has gone wrong in a queue's work after the call that queued it had returned. The next wait
/// throws the first and drops the rest; with no wait, all are printed. It keeps the first few that
/// differ. Its lock may be taken under any other.
class DeferredFailures {
 public:
  void add(const std::exception_ptr& failure);
  /// Null if there is none.
  std::exception_ptr first();
  std::vector<std::exception_ptr> take();
  /// An event has thrown this one, in a wait's place.
  void forget(const std::exception_ptr& failure);

 private:
  os::Birthplace birthplace_;
  std::mutex mutex_;
  std::vector<std::exception_ptr> failures_;
};

/// On standard error, for a failure that no call is left to throw.
void print_failure(const std::exception_ptr& failure) noexcept;

}  // namespace koine::detail
