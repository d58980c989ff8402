#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/queue/watcher.hpp"
#include "runtime/timeline/timeline.hpp"

namespace koine::detail {

class DeviceState;
class QueueState;

/// An event is pending while its queue holds it back, or until its signal is set. Then it is
/// released, and all but a signal's has a marker.
class EventState : public std::enable_shared_from_this<EventState> {
 public:
  static std::shared_ptr<EventState> of_signal();
  /// For the queue's next command. The caller has the queue's turn.
  static std::shared_ptr<EventState> of_queue(QueueState& queue, Timing timing);
  /// For a point in work that is not Koine's.
  static std::shared_ptr<EventState> of_marker(DeviceState& device,
                                               std::unique_ptr<backend::Marker> marker);

  /// Null for a signal.
  DeviceState* device() const { return device_; }
  /// Both are null unless a queue recorded it, and the first also once that queue is gone.
  std::shared_ptr<QueueState> queue() const { return queue_.lock(); }
  const Use& place() const { return place_; }
  Timing timing() const { return timing_; }
  const os::Birthplace& birthplace() const { return birthplace_; }

  /// `failure` is what has gone wrong before the event. Only the first call counts.
  void release(std::unique_ptr<backend::Marker> marker, std::exception_ptr failure);
  bool is_released() const { return is_released_; }
  /// Null for a signal, and where the driver failed to make one.
  backend::Marker* wait_for_release();

  void wait();
  bool is_complete();
  /// As `is_complete`, but with no consequences, and a failed device has nothing left to do.
  bool is_over() noexcept;

  void on_complete(std::function<void()> function);

 private:
  EventState() = default;
  static std::shared_ptr<EventState> make();

  /// It is released, and only the driver can tell whether it is complete.
  bool needs_driver() const { return marker_ && (place_.timeline == nullptr || !place_.is_over()); }
  void note_reached();
  void conclude();
  void watch(std::function<void()> function);

  os::Birthplace birthplace_;
  DeviceState* device_ = nullptr;
  std::weak_ptr<QueueState> queue_;
  Use place_;
  Timing timing_ = Timing::off;

  std::mutex mutex_;
  std::condition_variable released_;
  std::atomic<bool> is_released_ = false;
  std::unique_ptr<backend::Marker> marker_;
  std::exception_ptr failure_;
  /// The watcher is given them only on release, since a signal may hold the event back for ever.
  std::vector<std::function<void()>> callbacks_;
  std::shared_ptr<Watcher> watcher_;  ///< Its queue's, or else made when it is needed.
};

}  // namespace koine::detail
