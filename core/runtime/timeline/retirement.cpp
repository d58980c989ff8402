#include "runtime/timeline/retirement.hpp"

#include <algorithm>

#include "runtime/base/internals.hpp"
#include "runtime/base/shutdown.hpp"

namespace koine::detail {

/// If the driver fails to make the marker, it is asked again later.
void Retirement::Milestone::mark_if_submitted() {
  if (marker || is_shutting_down() || !use.timeline->is_submitted(use.number)) return;
  ignoring_failure([this] { marker = use.timeline->mark().marker; });
}

bool Retirement::Milestone::is_passed() {
  if (use.is_over()) return true;
  mark_if_submitted();
  // As the process ends, the driver may be gone.
  if (!marker || is_shutting_down()) return false;
  // A failed device has nothing left to do.
  bool is_running = false;
  ignoring_failure([&] { is_running = !marker->is_reached(); });
  return !is_running;
}

void Retirement::add(std::shared_ptr<const void> object) {
  Retired retired{std::move(object), {}};
  for (const Use& use : Timeline::unfinished_on(device_)) {
    retired.after.push_back({use, nullptr});
    retired.after.back().mark_if_submitted();
  }
  if (retired.after.empty()) return;
  std::unique_lock lock{mutex_};
  retired_.push_back(std::move(retired));
  lock.unlock();
  release_finished();
}

void Retirement::release_finished() {
  std::vector<Retired> released;  // Destroyed after the lock is gone.
  const std::lock_guard lock{mutex_};
  while (!retired_.empty() && std::ranges::all_of(retired_.front().after, &Milestone::is_passed)) {
    released.push_back(std::move(retired_.front()));
    retired_.pop_front();
  }
}

}  // namespace koine::detail
