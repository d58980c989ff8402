#include "runtime/timeline/track.hpp"

#include "runtime/base/internals.hpp"
#include "runtime/base/shutdown.hpp"
#include "runtime/base/trace.hpp"

namespace koine::detail::trace {

void Track::add(Interval interval) {
  constexpr std::size_t batch = 256;
  std::unique_lock lock{mutex_};
  pending_.push_back(std::move(interval));
  const bool has_batch = pending_.size() % batch == 0;
  lock.unlock();
  if (has_batch) collect();
}

void Track::collect() noexcept {
  if (is_shutting_down()) return;
  const std::lock_guard lock{mutex_};
  ignoring_failure([this] {
    for (; !pending_.empty() && pending_.front().end->is_reached(); pending_.pop_front()) {
      const auto& [category, name, bytes, variant, start, end] = pending_.front();
      if (number_ == 0) number_ = add_queue_track(device_);
      trace::add({number_, category, name, clock_.time_of(*start).time_since_epoch(),
                  std::chrono::duration<double>{end->seconds_since(*start)}, bytes, variant});
    }
  });
}

void DeviceSpan::begin(const Label& label) {
  interval_ = std::make_unique<Track::Interval>(
      Track::Interval{label.category, std::string{label.name}, label.bytes,
                      std::string{label.variant}, stream_.mark(Timing::on)});
}

void DeviceSpan::end() noexcept {
  ignoring_failure([this] {
    interval_->end = stream_.mark(Timing::on);
    track_->add(std::move(*interval_));
  });
}

}  // namespace koine::detail::trace
