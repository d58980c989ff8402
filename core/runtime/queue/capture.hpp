#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "runtime/command/command.hpp"

namespace koine::detail {

/// Commands that graphs share.
using Steps = std::vector<std::shared_ptr<const Command>>;

class Capture;

/// The captures of one queue that are under way, on any threads.
class Captures {
 public:
  /// The calling thread's innermost; null if it has none.
  Capture* current() const {
    return count_.load(std::memory_order_relaxed) == 0 ? nullptr : find();
  }

 private:
  friend Capture;

  Capture* find() const;

  std::atomic<int> count_ = 0;
};

/// While this lasts, it takes the commands that this thread gives a queue.
class Capture {
 public:
  /// Hides the thread's captures from work that it runs on a queue's behalf.
  class Pause {
   public:
    Pause();
    Pause(const Pause&) = delete;
    ~Pause();

   private:
    Capture* hidden_;
  };

  explicit Capture(Captures& queue);
  Capture(const Capture&) = delete;
  ~Capture();

  void add(Command command);
  void add(const Steps& steps) { steps_.insert(steps_.end(), steps.begin(), steps.end()); }
  Steps take() { return std::move(steps_); }

 private:
  friend Captures;

  Captures& queue_;
  Capture* outer_;  ///< Of this thread, for any queue.
  Steps steps_;
};

}  // namespace koine::detail
