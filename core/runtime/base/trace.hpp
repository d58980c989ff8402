#pragma once

// What `KOINE_TRACE` and `KOINE_PROFILE` record. With neither set, a span is one test of a pointer.

#include <chrono>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "runtime/backend/backend.hpp"

namespace koine::detail {

class DeviceState;

namespace trace {

/// The host's work from here to the end of the scope, on the calling thread's track.
class HostSpan {
 public:
  HostSpan(const char* category, std::string_view name, std::uint64_t bytes = 0);
  HostSpan(const HostSpan&) = delete;
  ~HostSpan();

  void set_category(const char* category) { category_ = category; }

 private:
  const char* category_;
  std::string name_;
  std::uint64_t bytes_;
  std::chrono::steady_clock::time_point start_;
};

/// A queue's commands, until the device has done them and their times are known.
class Track {
 public:
  struct Command {
    const char* category;
    std::string name;
    std::uint64_t bytes;
    std::unique_ptr<backend::Marker> start;
    std::unique_ptr<backend::Marker> end;
  };

  /// Null if nothing is being recorded.
  static std::unique_ptr<Track> open(DeviceState& device);
  Track(DeviceState& device, int number) : device_{device}, number_{number} {}
  Track(const Track&) = delete;
  ~Track() { collect(); }

  void add(Command command);
  /// Hands on the commands that are done.
  void collect() noexcept;

 private:
  DeviceState& device_;
  int number_;
  std::mutex mutex_;
  std::deque<Command> pending_;
};

/// The device's work for what `stream` is given from here to the end of the scope.
class DeviceSpan {
 public:
  /// `track` may be null.
  DeviceSpan(Track* track, backend::Stream& stream, const char* category, std::string_view name,
             std::uint64_t bytes = 0)
      : track_{track}, stream_{stream} {
    if (track != nullptr) begin(category, name, bytes);
  }
  DeviceSpan(const DeviceSpan&) = delete;
  ~DeviceSpan() {
    if (track_ != nullptr) end();
  }

 private:
  void begin(const char* category, std::string_view name, std::uint64_t bytes);
  void end() noexcept;

  Track* track_;
  backend::Stream& stream_;
  std::unique_ptr<Track::Command> command_;
};

/// Writes the file and prints the table. It is for the end of the process.
void finish() noexcept;

}  // namespace trace
}  // namespace koine::detail
