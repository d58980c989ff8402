#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <variant>

#include "runtime/base/inheritance.hpp"
#include "runtime/queue/capture.hpp"
#include "runtime/queue/event_state.hpp"
#include "runtime/queue/runner.hpp"

namespace koine::detail {

/// A driver's stream, and a backlog in front of it.
///
/// A command normally goes straight to the stream. One that has to block the host (on a signal,
/// another device or a kernel's output) joins the backlog instead, as does everything after it
/// until the backlog is empty. So does a launch that the `Pacer` delays. The queue's own thread
/// works it off, or else one that is waiting.
class QueueState : public std::enable_shared_from_this<QueueState> {
 public:
  /// The result's last copy closes the queue.
  static std::shared_ptr<QueueState> open(DeviceState& device,
                                          std::unique_ptr<backend::Stream> stream);
  QueueState(DeviceState& device, std::unique_ptr<backend::Stream> stream);
  QueueState(const QueueState&) = delete;
  ~QueueState();

  DeviceState& device() const { return device_; }
  Timeline& timeline() const { return timeline_; }
  DeferredFailures& failures() const { return channel_->failures; }
  const std::shared_ptr<Watcher>& watcher() const { return watcher_; }

  Captures& captures() { return captures_; }
  /// Null unless the calling thread is capturing this queue.
  Capture* capture() const { return captures_.current(); }
  /// Throws if it is. `action` completes "cannot ...".
  void check_not_capturing(const char* action) const;

  /// These two go to the calling thread's capture, if it has one.
  void add(const Command& command);
  /// As adding a `StoredLaunch`, but it stores nothing where the stream can have the launch at
  /// once.
  void launch(const std::shared_ptr<KernelState>& kernel, const Range& range,
              std::span<const ArgumentView> arguments);

  void add(const RunStretch& part);
  /// Orders the queue after the work that an earlier buffer left in this memory.
  void claim(Allocation& allocation);
  std::shared_ptr<EventState> record(Timing timing = Timing::off);
  void wait_for(const std::shared_ptr<EventState>& event);
  /// For later launches.
  void report_to(std::shared_ptr<Reporter> reporter);

  /// The program may put work of its own on the stream from now on, which no command counts.
  /// Returns once the driver has every command.
  void share_stream();
  Native native_stream() const { return stream().native(); }
  bool is_being_recorded() const { return stream().is_being_recorded(); }

  /// Gives the trace the times of every queue's commands that are done.
  static void collect_all_traces();

  /// Returns once the driver has every command up to that one.
  void submit_through(std::uint64_t number);
  void wait();

 private:
  struct Work {
    Command command;
    std::shared_ptr<Reporter> reporter;  ///< Null unless it is a launch that reports.
  };
  struct Record {
    std::shared_ptr<EventState> event;
  };
  struct Await {
    std::shared_ptr<EventState> event;
  };
  /// The host waits for another queue's work on memory that the next entry uses. The two have one
  /// number.
  struct Follow {
    std::unique_ptr<backend::Marker> marker;
  };
  using Entry = std::variant<Work, RunStretch, Record, Await, Follow>;
  struct Held {
    std::uint64_t number;
    Entry entry;
  };
  using Lock = std::unique_lock<std::mutex>;

  backend::Stream& stream() const { return *channel_->stream; }
  std::mutex& own_mutex() {
    check_not_inherited(birthplace_);
    return mutex_;
  }

  // Adding a command, under the lock: `use` for its memory, then `go_direct` or else `hold`.
  [[gnu::always_inline]] void use(Allocation& allocation) {
    const Use& earlier = allocation.inherited();
    if (earlier.timeline != &timeline_ && !earlier.is_over()) follow_inherited(allocation);
    allocation.usage().note({&timeline_, timeline_.last() + 1});
  }
  void follow_inherited(Allocation& allocation);
  /// False if there is a backlog. Otherwise the caller puts its command on the stream itself.
  bool go_direct() {
    if (has_backlog()) return false;
    timeline_.next();
    return true;
  }
  /// For whoever has the stream to itself.
  bool should_delay_launch() {
    return runner_.is_ahead() && !timeline_.is_hurried() && !device_.has_interop();
  }
  void hold(Entry entry);
  void push(Entry entry);

  bool has_backlog() const { return running_ != 0 || !backlog_.empty(); }
  bool can_run_next() const { return running_ == 0 && !backlog_.empty(); }
  void run(const Held& held);
  void run_next(Lock& lock);
  void work();
  /// As `wait`, but it leaves the deferred failures where they are.
  void finish();

  // In queue_lifetime.cpp.
  static std::vector<std::shared_ptr<QueueState>> all_open();
  static void settle_all_for_exit() noexcept;
  void close() noexcept;
  /// Waits and prints what has failed, unless that might never end; gives whether it did.
  bool settle() noexcept;
  /// Waits for all work that no signal holds back, and prints its failures.
  void settle_for_exit() noexcept;
  void print_failures() noexcept;
  /// The first command that waits for a signal which is not set, directly or through other queues.
  std::optional<std::uint64_t> first_gated();

  os::Birthplace birthplace_;
  DeviceState& device_;
  std::shared_ptr<Channel> channel_;
  Runner runner_;
  std::shared_ptr<Watcher> watcher_ = std::make_shared<Watcher>();
  Captures captures_;
  std::atomic<bool> is_stream_shared_ = false;

  std::mutex mutex_;
  /// These two are reused from launch to launch, so that launches allocate nothing.
  ShapeMemo shapes_;
  Binding binding_ = Binding::with_room();
  std::shared_ptr<Reporter> reporter_ = std::make_shared<Reporter>(nullptr);
  /// The events that held commands wait for, by the commands' numbers.
  std::map<std::uint64_t, std::shared_ptr<EventState>> awaited_;

  std::deque<Held> backlog_;
  std::uint64_t running_ = 0;  ///< The number of the command that has left the backlog, or 0.
  std::thread::id running_thread_;
  std::uint64_t last_blocking_ = 0;  ///< The last held command that the host has to wait for.
  std::condition_variable backlog_changed_;
  std::thread worker_;
  bool is_closed_ = false;

  /// Last, so that a queue which fails to be made has opened none.
  Timeline& timeline_ = Timeline::open(channel_);
};

}  // namespace koine::detail
