// Drivers tell only the time between two markers. So one marker, the anchor, is timed by the host
// too: it lies between the call that makes it and the end of the wait for it.

#include "runtime/timeline/device_clock.hpp"

#include <map>
#include <mutex>

#include "runtime/memory/device_state.hpp"

namespace koine::detail {
namespace {

using HostClock = std::chrono::steady_clock;

class DeviceClock {
 public:
  HostClock::time_point time_of(DeviceState& device, backend::Marker& marker) {
    // The clocks drift apart, and CUDA's differences have only the digits of a float.
    constexpr std::chrono::seconds anchor_life{4};
    const std::lock_guard lock{mutex_};
    if (!anchor_ || HostClock::now() - time_ > anchor_life) {
      device.run_aside([this](backend::Stream& stream) { drop_anchor(stream); });
    }
    const std::chrono::duration<double> later{marker.seconds_since(*anchor_)};
    return time_ + std::chrono::round<HostClock::duration>(later);
  }

 private:
  void drop_anchor(backend::Stream& stream) {
    auto least_doubt = HostClock::duration::max();
    for (int attempt = 0; attempt < 8; ++attempt) {
      const auto before = HostClock::now();
      auto marker = stream.mark(Timing::on);
      marker->wait();
      const auto doubt = HostClock::now() - before;
      if (doubt >= least_doubt) continue;
      least_doubt = doubt;
      anchor_ = std::move(marker);
      time_ = before + doubt / 2;
    }
  }

  std::mutex mutex_;
  std::unique_ptr<backend::Marker> anchor_;
  HostClock::time_point time_;
};

}  // namespace

HostClock::time_point time_of(DeviceState& device, backend::Marker& marker) {
  static auto& clocks = *new std::map<const DeviceState*, DeviceClock>;
  std::unique_lock lock{os::table_mutex()};
  DeviceClock& clock = clocks[&device];
  lock.unlock();
  return clock.time_of(device, marker);
}

}  // namespace koine::detail
