#pragma once

#include <chrono>

#include "runtime/timeline/aside_stream.hpp"

namespace koine::detail {

/// Drivers tell only the time between two markers. So one marker, the anchor, is timed by the host
/// too: it lies between the call that makes it and the end of the wait for it.
class DeviceClock {
 public:
  using HostClock = std::chrono::steady_clock;

  explicit DeviceClock(AsideStream& aside) : aside_{aside} {}

  /// When the device reached the marker, as it has, on the host's clock.
  HostClock::time_point time_of(backend::Marker& marker);

 private:
  void drop_anchor(backend::Stream& stream);

  AsideStream& aside_;
  std::mutex mutex_;
  std::unique_ptr<backend::Marker> anchor_;
  HostClock::time_point time_;
};

}  // namespace koine::detail
