#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "runtime/backend/backend.hpp"
#include "runtime/base/inheritance.hpp"
#include "runtime/base/trace.hpp"
#include "runtime/command/launch.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/queue/event_state.hpp"
#include "runtime/timeline/timeline.hpp"

namespace koine::detail {

class Reporter;
class Relay;

/// A driver's stream, and a backlog in front of it.
///
/// A command normally goes straight to the stream. One that has to block the host (on a signal,
/// another device or a kernel's output) joins the backlog instead, as does everything after it
/// until the backlog is empty. The queue's own thread works it off, or else one that is waiting.
class QueueState : public std::enable_shared_from_this<QueueState> {
 public:
  /// It owns whatever it needs, and has the stream to itself.
  using Command = std::function<void(backend::Stream&)>;

  /// The right to add one command. It holds the queue's lock.
  class Turn {
   public:
    explicit Turn(QueueState& queue) : queue_{queue}, lock_{queue.own_mutex()} {}

    /// The command will use this memory. Call before `submit`, `hold` or `direct`.
    void use(Allocation& allocation) {
      const Use& earlier = allocation.inherited();
      if (earlier.timeline != queue_.timeline_ && !earlier.is_over()) follow_inherited(allocation);
      allocation.usage().note({queue_.timeline_, queue_.timeline_->last() + 1});
    }

    /// For a command that does not block.
    void submit(const Command& command);
    void hold(Command command);

    /// Null if there is a backlog. Otherwise the caller puts its command on the stream itself.
    backend::Stream* direct() {
      if (queue_.has_backlog()) return nullptr;
      queue_.timeline_->next();
      return queue_.stream_.get();
    }

    /// Reused from launch to launch, so that launches allocate nothing.
    LaunchScratch& scratch() { return queue_.scratch_; }
    std::shared_ptr<Reporter>& reporter() { return queue_.reporter_; }
    std::shared_ptr<Relay>& relay() { return queue_.relay_; }

   private:
    void follow_inherited(Allocation& allocation);
    /// It shares the number of the command that this turn is for.
    void hold_first_part(Command command);

    QueueState& queue_;
    std::lock_guard<std::mutex> lock_;
  };

  /// The result's last copy closes the queue.
  static std::shared_ptr<QueueState> open(DeviceState& device,
                                          std::unique_ptr<backend::Stream> stream);
  QueueState(DeviceState& device, std::unique_ptr<backend::Stream> stream);
  QueueState(const QueueState&) = delete;
  ~QueueState();

  DeviceState& device() const { return device_; }
  Timeline& timeline() const { return *timeline_; }
  /// For `mark` and `wait` only.
  backend::Stream& stream() const { return *stream_; }
  /// Null unless the process is being traced.
  trace::Track* track() const { return track_.get(); }

  /// The program may put work of its own on the stream from now on, which no command counts.
  void share_stream() { is_stream_shared_ = true; }

  std::shared_ptr<EventState> record(Timing timing = Timing::off);
  void wait_for(const std::shared_ptr<EventState>& event);
  void call(std::function<void()> function);

  /// Returns once the driver has every command up to that one.
  void submit_through(std::uint64_t number);
  void wait();
  /// Waits for all work that no signal holds back, and prints its failures.
  void settle_for_exit() noexcept;

  /// The next wait throws the first such failure, and drops the rest. With no wait, all are
  /// printed.
  void defer(const std::exception_ptr& failure);
  /// An event has reported it.
  void forget(const std::exception_ptr& failure);

 private:
  struct Held {
    std::uint64_t number;
    Command command;
  };
  using Lock = std::unique_lock<std::mutex>;

  bool has_backlog() const { return running_ != 0 || !backlog_.empty(); }
  bool can_run_next() const { return running_ == 0 && !backlog_.empty(); }
  void run_next(Lock& lock);
  void work();
  void close() noexcept;
  /// Waits and prints what has failed, unless that might never end; gives whether it did.
  bool settle() noexcept;
  /// As `wait`, but it leaves the deferred failures where they are.
  void finish();
  void print_failures() noexcept;
  std::exception_ptr first_failure();
  std::vector<std::exception_ptr> take_failures();
  /// The first command that waits for a signal which is not set, directly or through other queues.
  std::optional<std::uint64_t> first_gated();

  std::mutex& own_mutex() {
    check_not_inherited(birthplace_);
    return mutex_;
  }

  os::Birthplace birthplace_;
  DeviceState& device_;
  std::unique_ptr<backend::Stream> stream_;
  Timeline* timeline_ = nullptr;
  std::atomic<bool> is_stream_shared_ = false;
  std::unique_ptr<trace::Track> track_ = trace::Track::open(device_);

  std::mutex mutex_;
  LaunchScratch scratch_;
  std::shared_ptr<Reporter> reporter_;
  std::shared_ptr<Relay> relay_;
  /// They have a lock of their own, since one may be added under any queue's.
  std::mutex failure_mutex_;
  std::vector<std::exception_ptr> failures_;  ///< The first few that differ.
  /// The events that held commands wait for, by the commands' numbers.
  std::map<std::uint64_t, std::shared_ptr<EventState>> awaited_;

  std::deque<Held> backlog_;
  std::uint64_t running_ = 0;  ///< The number of the command that has left the backlog, or 0.
  std::thread::id runner_;
  std::condition_variable backlog_changed_;
  std::thread worker_;
  bool is_closed_ = false;
};

}  // namespace koine::detail
