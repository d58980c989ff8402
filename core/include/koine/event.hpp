#pragma once

#include <chrono>
#include <functional>
#include <koine/detail/handle.hpp>

namespace koine {
namespace detail {
class EventState;
}

/// Whether an event keeps the device's time. One that does not costs about a microsecond less.
enum class Timing : bool { off, on };

/// A point in a queue's work, from `Queue::record`. It completes when all work before it has.
class KOINE_API Event {
 public:
  /// Blocks until it is complete. Throws what went wrong before it.
  void wait() const;
  /// Throws as `wait` does, once it is.
  bool is_complete() const;
  /// The same, but a failure counts as an end, and is left for a wait to throw.
  bool has_ended() const noexcept;

  /// Has a thread of Koine's call `function` once the event is complete, even if it is so already
  /// or the work has failed. There `wait` returns at once, or throws that failure. Unlike
  /// `Queue::call` it holds no work back, and may use and wait for any queue. The functions of one
  /// queue's events run one at a time. What one throws is printed on standard error.
  void on_complete(std::function<void()> function) const;

  /// The device's time from `start`, an event of the same device, to this one. Waits for both.
  /// Like `time`, it needs events with `Timing::on`.
  std::chrono::duration<double> since(const Event& start) const;

  /// When the device came to this point, on the host's clock, to some microseconds. Waits for it.
  std::chrono::steady_clock::time_point time() const;

  bool operator==(const Event&) const = default;

 private:
  friend detail::Internals;
  explicit Event(std::shared_ptr<detail::EventState> state) : state_{std::move(state)} {}

  detail::Handle<detail::EventState> state_;
};

/// Lets the host hold queues back: its event completes on `set`, or when its last handle is gone.
class KOINE_API Signal {
 public:
  Signal();

  void set() const;
  Event event() const;

 private:
  detail::Handle<const Event> event_;
};

}  // namespace koine
