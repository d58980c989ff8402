#pragma once

#include <sys/types.h>

#include <functional>
#include <string>

#include "support/checks.hpp"

namespace koine::testing {

/// A child of `fork` that runs `main` and then calls `exit` with its result. It is killed if it
/// hangs.
class ChildProcess {
 public:
  explicit ChildProcess(const std::function<int()>& main);

  pid_t id() const { return id_; }
  /// As a shell gives it: 128 and more for a signal.
  int wait() const;
  /// What it has written to standard error.
  std::string errors() const;

 private:
  TemporaryFolder folder_;
  pid_t id_;
};

}  // namespace koine::testing
