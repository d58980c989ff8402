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

Timeline& Timeline::open(const std::shared_ptr<Channel>& channel) {
  auto& [mutex, all, closed] = timelines();
  const std::lock_guard lock{mutex};
  if (closed.empty()) {
    // So that closing cannot fail.
    closed.reserve(std::bit_ceil(all.size() + 1));
    closed.push_back(&all.emplace_back());
  }
  Timeline& timeline = *closed.back();
  closed.pop_back();
  timeline.channel_ = channel;
  timeline.device_ = &channel->device;
  timeline.birthplace_ = {};
  return timeline;
}

void Timeline::close() {
  complete(last());
  const std::lock_guard lock{timelines().mutex};
  timelines().closed.push_back(this);
  channel_.reset();
}

std::vector<Use> Timeline::unfinished_on(const backend::Device& device) {
  std::vector<Use> uses;
  const std::lock_guard lock{timelines().mutex};
  for (Timeline& timeline : timelines().all) {
    if (timeline.device_ != &device || timeline.birthplace_.is_inherited()) continue;
    if (const Use use{&timeline, timeline.last()}; !use.is_over()) uses.push_back(use);
  }
  return uses;
}

bool Timeline::hurry_all_on(const backend::Device& device) {
  bool were_any = false;
  for (const auto& [timeline, last] : unfinished_on(device)) {
    const std::uint64_t unblocked = timeline->last_unblocked_;
    for (std::uint64_t held = 0; (held = timeline->first_held_) <= unblocked; were_any = true) {
      timeline->is_hurried_ = true;
      timeline->first_held_.wait(held);
    }
  }
  return were_any;
}

std::shared_ptr<Channel> Timeline::channel() const {
  const std::lock_guard lock{timelines().mutex};
  return channel_.lock();
}

Timeline::Mark Timeline::mark() const {
  const auto open = channel();
  if (!open || open->stream->is_being_recorded()) return {};
  return {open->stream->mark(Timing::off), &open->device};
}

void Timeline::wait_until_complete(std::uint64_t number, OnFailure on_failure) {
  // In this order, since a channel that is opened later has nothing to do with that command.
  const auto open = channel();
  if (is_complete(number)) return;
  try {
    if (open) open->stream->wait();
  } catch (...) {
    if (on_failure == OnFailure::raise) throw;
    // The queue will not ask the driver about work that counts as complete.
    open->failures.add(std::current_exception());
  }
  complete(number);
}

void Timeline::complete(std::uint64_t number) {
  for (std::uint64_t known = completed_;
       known < number && !completed_.compare_exchange_weak(known, number);) {
  }
  if (is_hurried_ && number == last()) is_hurried_ = false;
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
