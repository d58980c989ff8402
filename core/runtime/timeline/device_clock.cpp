#include "runtime/timeline/device_clock.hpp"

namespace koine::detail {

DeviceClock::HostClock::time_point DeviceClock::time_of(backend::Marker& marker) {
  // The clocks drift apart, and CUDA's differences have only the digits of a float.
  constexpr std::chrono::seconds anchor_life{4};
  const std::lock_guard lock{mutex_};
  if (!anchor_ || HostClock::now() - time_ > anchor_life) {
    aside_.run([this](backend::Stream& stream) { drop_anchor(stream); });
  }
  const std::chrono::duration<double> later{marker.seconds_since(*anchor_)};
  return time_ + std::chrono::round<HostClock::duration>(later);
}

void DeviceClock::drop_anchor(backend::Stream& stream) {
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

}  // namespace koine::detail
