#pragma once

#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>

#include "runtime/backend/backend.hpp"
#include "runtime/timeline/timeline.hpp"

namespace koine::detail {

class DeviceState;

/// An event is pending while its queue holds it back, or until its signal is set. Then it is
/// released, and a queue's event has a marker.
class EventState {
 public:
  /// With no arguments, a signal's.
  static std::shared_ptr<EventState> make(DeviceState* device = nullptr, const Use& place = {},
                                          Timing timing = Timing::off);

  /// Null for a signal.
  DeviceState* device() const { return device_; }
  bool is_timed() const { return timing_ == Timing::on; }
  const Use& place() const { return place_; }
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

 private:
  EventState(DeviceState* device, const Use& place, Timing timing)
      : device_{device}, place_{place}, timing_{timing} {}

  void conclude();

  const os::Birthplace birthplace_;
  DeviceState* const device_;
  const Use place_;
  const Timing timing_;

  std::mutex mutex_;
  std::condition_variable released_;
  std::atomic<bool> is_released_ = false;
  std::unique_ptr<backend::Marker> marker_;
  std::exception_ptr failure_;
};

}  // namespace koine::detail
