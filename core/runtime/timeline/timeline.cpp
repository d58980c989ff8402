#include "runtime/timeline/timeline.hpp"

#include <algorithm>
#include <bit>
#include <deque>

#include "support/os/fork.hpp"

namespace koine::detail {
namespace {

struct Timelines {
  std::mutex& mutex = os::table_mutex();
  std::deque<Timeline> all;
  std::vector<Timeline*> closed;
};

Timelines& timelines() {
  static auto& instance = *new Timelines;
  return instance;
}

}  // namespace

Timeline& Timeline::open() {
  auto& [mutex, all, closed] = timelines();
  const std::lock_guard lock{mutex};
  if (closed.empty()) {
    // So that closing cannot fail.
    closed.reserve(std::bit_ceil(all.size() + 1));
    return all.emplace_back();
  }
  Timeline& timeline = *closed.back();
  closed.pop_back();
  return timeline;
}

void Timeline::publish(const std::shared_ptr<QueueState>& queue) {
  const std::lock_guard lock{timelines().mutex};
  queue_ = queue;
  birthplace_ = {};
}

void Timeline::close() {
  complete(last());
  const std::lock_guard lock{timelines().mutex};
  timelines().closed.push_back(this);
  queue_.reset();
}

std::vector<std::shared_ptr<QueueState>> Timeline::live_queues() {
  std::vector<std::shared_ptr<QueueState>> queues;
  const std::lock_guard lock{timelines().mutex};
  for (const Timeline& timeline : timelines().all) {
    if (timeline.birthplace_.is_inherited()) continue;
    if (auto queue = timeline.queue_.lock()) queues.push_back(std::move(queue));
  }
  return queues;
}

std::shared_ptr<QueueState> Timeline::queue() const {
  const std::lock_guard lock{timelines().mutex};
  return queue_.lock();
}

void Timeline::complete(std::uint64_t number) {
  for (std::uint64_t known = completed_;
       known < number && !completed_.compare_exchange_weak(known, number);) {
  }
}

void Usage::note_other(const Use& use) {
  if (Timeline* none = nullptr; first_.compare_exchange_strong(none, use.timeline)) {
    first_number_.store(use.number, std::memory_order_relaxed);
    return;
  }
  const std::lock_guard lock{mutex_};
  const auto known = std::ranges::find(others_, use.timeline, &Use::timeline);
  (known != others_.end() ? *known : others_.emplace_back()) = use;
}

bool Usage::includes(const Timeline& timeline) {
  if (first_ == &timeline) return true;
  const std::lock_guard lock{mutex_};
  return std::ranges::count(others_, &timeline, &Use::timeline) > 0;
}

std::vector<Use> Usage::unfinished() const {
  std::vector<Use> uses;
  if (const Use first{first_, first_number_}; !first.is_over()) uses.push_back(first);
  for (const Use& use : others_) {
    if (!use.is_over()) uses.push_back(use);
  }
  return uses;
}

}  // namespace koine::detail
