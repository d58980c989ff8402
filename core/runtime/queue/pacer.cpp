#include "runtime/queue/pacer.hpp"

#include "runtime/base/internals.hpp"

namespace koine::detail {
namespace {

// Two laps keep the device busy even if the host is slow to wake.
constexpr double least_lap_seconds = 4e-3;
constexpr unsigned least_lap_launches = 2;

}  // namespace

// A driver's failure is left for a wait to meet.

void Pacer::note(backend::Stream& stream, double seconds) {
  lap_seconds_ += seconds;
  if (++lap_launches_ < least_lap_launches || lap_seconds_ < least_lap_seconds) return;
  lap_seconds_ = lap_launches_ = 0;
  if (lap_ends_.size() == laps_ahead) lap_ends_.pop_front();
  ignoring_failure([&] { lap_ends_.push_back(stream.mark(Timing::off)); });
}

bool Pacer::has_ended_lap() {
  bool has_ended = true;
  ignoring_failure([&] { has_ended = lap_ends_.front()->is_reached(); });
  if (has_ended) lap_ends_.pop_front();
  return has_ended;
}

}  // namespace koine::detail
