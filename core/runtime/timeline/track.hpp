#pragma once

// The device's side of a trace.

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "runtime/timeline/device_clock.hpp"

namespace koine::detail::trace {

/// What a trace calls a piece of a device's work.
struct Label {
  const char* category;
  std::string_view name;
  std::uint64_t bytes = 0;
  std::string_view variant;  ///< As in `Span`.
};

/// A queue's commands, until the device has done them and their times are known.
class Track {
 public:
  struct Interval {
    const char* category;
    std::string name;
    std::uint64_t bytes;
    std::string variant;
    std::unique_ptr<backend::Marker> start;
    std::unique_ptr<backend::Marker> end;
  };

  Track(DeviceClock& clock, std::string device) : clock_{clock}, device_{std::move(device)} {}
  Track(const Track&) = delete;
  ~Track() { collect(); }

  void add(Interval interval);
  /// Hands on the intervals that are over.
  void collect() noexcept;

 private:
  DeviceClock& clock_;
  std::string device_;
  int number_ = 0;  ///< Until it has an interval to hand on.
  std::mutex mutex_;
  std::deque<Interval> pending_;
};

/// The device's work for what `stream` is given from here to the end of the scope.
class DeviceSpan {
 public:
  /// `track` may be null.
  DeviceSpan(Track* track, backend::Stream& stream, const Label& label)
      : track_{track}, stream_{stream} {
    if (track != nullptr) begin(label);
  }
  DeviceSpan(const DeviceSpan&) = delete;
  ~DeviceSpan() {
    if (track_ != nullptr) end();
  }

 private:
  void begin(const Label& label);
  void end() noexcept;

  Track* track_;
  backend::Stream& stream_;
  std::unique_ptr<Track::Interval> interval_;
};

}  // namespace koine::detail::trace
