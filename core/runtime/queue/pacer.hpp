#pragma once

#include <deque>
#include <memory>

#include "runtime/backend/backend.hpp"

namespace koine::detail {

/// A variant is chosen when a launch goes to the driver. A program that queues all its launches at
/// once would have every choice made before the first could be timed. So while the optimiser has a
/// choice to make, a queue keeps only a few milliseconds ahead of its device, and holds the rest.
/// Whoever has the stream to itself may call it.
class Pacer {
 public:
  /// The stream has just been given a launch of about that length, of a kernel that is unsettled.
  void note(backend::Stream& stream, double seconds);
  /// The device has enough to do, so the next launch may as well wait.
  bool is_ahead() { return lap_ends_.size() == laps_ahead && !has_ended_lap(); }

 private:
  static constexpr std::size_t laps_ahead = 3;

  bool has_ended_lap();

  std::deque<std::unique_ptr<backend::Marker>> lap_ends_;
  double lap_seconds_ = 0;
  unsigned lap_launches_ = 0;
};

}  // namespace koine::detail
