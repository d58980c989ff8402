#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "support/os/fork.hpp"

namespace koine::detail {

class QueueState;

/// Numbers a queue's commands, and knows up to which they are done. Timelines are never destroyed:
/// a new queue carries on an old one's count, so a plain pointer to one is always good.
class Timeline {
 public:
  static Timeline& open();
  /// Other threads find the queue from now on, so it must be complete.
  void publish(const std::shared_ptr<QueueState>& queue);
  /// All its commands are done.
  void close();

  /// Those of this process, not of its parent.
  static std::vector<std::shared_ptr<QueueState>> live_queues();
  /// Null once it has been closed.
  std::shared_ptr<QueueState> queue() const;

  /// Under the queue's lock.
  std::uint64_t next() {
    const std::uint64_t number = last() + 1;
    last_.store(number, std::memory_order_relaxed);
    return number;
  }
  std::uint64_t last() const { return last_.load(std::memory_order_relaxed); }

  void complete(std::uint64_t number);
  bool is_complete(std::uint64_t number) const { return completed_ >= number; }
  bool is_idle() const { return is_complete(last()); }

 private:
  std::atomic<std::uint64_t> last_ = 0;
  std::atomic<std::uint64_t> completed_ = 0;
  std::weak_ptr<QueueState> queue_;
  os::Birthplace birthplace_;  ///< Of the queue.
};

/// One command of one queue.
struct Use {
  Timeline* timeline = nullptr;
  std::uint64_t number = 0;

  bool is_over() const { return timeline == nullptr || timeline->is_complete(number); }
};

/// The last command of each queue to use some memory. The first queue pays no lock.
class Usage {
 public:
  /// Under that queue's lock.
  void note(const Use& use) {
    if (first_.load(std::memory_order_relaxed) == use.timeline) {
      first_number_.store(use.number, std::memory_order_relaxed);
    } else {
      note_other(use);
    }
  }

  bool includes(const Timeline& timeline);
  /// For the memory's last owner.
  std::vector<Use> unfinished() const;

 private:
  void note_other(const Use& use);

  std::atomic<Timeline*> first_ = nullptr;
  std::atomic<std::uint64_t> first_number_ = 0;
  std::mutex mutex_;
  std::vector<Use> others_;
};

}  // namespace koine::detail
