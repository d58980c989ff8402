#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/backend/backend.hpp"
#include "runtime/timeline/deferred_failures.hpp"
#include "support/os/fork.hpp"

namespace koine::detail {

/// Where a queue's commands go, and where their failures come back.
struct Channel {
  Channel(const backend::Device& on, std::unique_ptr<backend::Stream> own)
      : device{on}, stream{std::move(own)} {}

  const backend::Device& device;
  const std::unique_ptr<backend::Stream> stream;
  DeferredFailures failures;
};

struct Use;

/// Numbers the commands for one channel, and knows up to which the driver has them, and up to which
/// they are done. Timelines are never destroyed: a new one carries on an old one's count, so a
/// plain pointer to one is always good. Nothing here takes a queue's lock.
class Timeline {
 public:
  static Timeline& open(const std::shared_ptr<Channel>& channel);
  /// All its commands are done.
  void close();

  /// The last command of each of the device's timelines that is not idle.
  static std::vector<Use> unfinished_on(const backend::Device& device);

  /// Has the device's queues stop pacing their launches until they are next idle, and waits until
  /// the driver has those that they held. Gives whether there were any.
  static bool hurry_all_on(const backend::Device& device);
  bool is_hurried() const { return is_hurried_; }

  /// These four are called under the queue's lock.
  std::uint64_t next() {
    const std::uint64_t number = last() + 1;
    last_.store(number, std::memory_order_release);
    return number;
  }
  void hold_from(std::uint64_t number) {
    first_held_ = number;
    first_held_.notify_all();
  }
  void hold_nothing() { hold_from(UINT64_MAX); }
  /// No held command up to the last one waits for the program, or for another queue.
  void note_unblocked() { last_unblocked_ = last(); }
  bool is_unblocked(std::uint64_t number) const { return number <= last_unblocked_; }

  std::uint64_t last() const { return last_.load(std::memory_order_acquire); }
  /// That command is not held back on the host, nor is any before it.
  bool is_submitted(std::uint64_t number) const { return number < first_held_; }

  void complete(std::uint64_t number);
  bool is_complete(std::uint64_t number) const { return completed_ >= number; }
  bool is_idle() const { return is_complete(last()); }

  struct Mark {
    /// Null if the timeline has been closed, or the program is recording its stream.
    std::unique_ptr<backend::Marker> marker;
    const backend::Device* device = nullptr;
  };
  /// Of the commands that the driver has now.
  Mark mark() const;

  enum class OnFailure : bool { raise, defer };
  /// For a command that has been submitted.
  void wait_until_complete(std::uint64_t number, OnFailure on_failure);

 private:
  std::shared_ptr<Channel> channel() const;

  std::atomic<std::uint64_t> last_ = 0;
  std::atomic<std::uint64_t> first_held_ = UINT64_MAX;
  std::atomic<std::uint64_t> last_unblocked_ = 0;
  std::atomic<std::uint64_t> completed_ = 0;
  std::atomic<bool> is_hurried_ = false;
  // These are under `os::table_mutex`, and describe the present channel.
  std::weak_ptr<Channel> channel_;
  const backend::Device* device_ = nullptr;
  os::Birthplace birthplace_;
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
