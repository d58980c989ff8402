#include <koine/event.hpp>

#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/queue/event_state.hpp"
#include "runtime/queue/queue_state.hpp"
#include "runtime/timeline/device_clock.hpp"

namespace koine {
namespace detail {

std::shared_ptr<EventState> EventState::make(DeviceState* device, const Use& place, Timing timing) {
  // A condition variable is not destroyed until its waiters, which a child lacks, have left.
  return {new EventState{device, place, timing}, [](const EventState* event) {
            if (!event->birthplace_.is_inherited()) delete event;
          }};
}

void EventState::release(std::unique_ptr<backend::Marker> marker, std::exception_ptr failure) {
  check_not_inherited(birthplace_);
  const std::lock_guard lock{mutex_};
  if (is_released_) return;
  marker_ = std::move(marker);
  failure_ = std::move(failure);
  is_released_ = true;
  released_.notify_all();
}

backend::Marker* EventState::wait_for_release() {
  check_not_inherited(birthplace_);
  if (!is_released_ && place_.timeline != nullptr) {
    if (const auto queue = place_.timeline->queue()) queue->submit_through(place_.number);
  }
  std::unique_lock lock{mutex_};
  released_.wait(lock, [this] { return is_released(); });
  return marker_.get();
}

void EventState::wait() {
  backend::Marker* marker = wait_for_release();
  if (marker != nullptr && !place_.is_over()) marker->wait();
  conclude();
}

bool EventState::is_complete() {
  check_not_inherited(birthplace_);
  if (!is_released_ || (marker_ && !place_.is_over() && !marker_->is_reached())) return false;
  conclude();
  return true;
}

bool EventState::is_over() noexcept {
  bool is_running = !is_released_;
  if (!is_running && marker_ && !place_.is_over()) {
    ignoring_failure([&] { is_running = !marker_->is_reached(); });
  }
  return !is_running;
}

void EventState::conclude() {
  if (marker_) {
    place_.timeline->complete(place_.number);
    device_->collect();
  }
  if (!failure_) return;
  if (const auto queue = place_.timeline->queue()) queue->forget(failure_);
  std::rethrow_exception(failure_);
}

}  // namespace detail

void Event::wait() const {
  noting_failure(state_->device(), [this] { state_->wait(); });
}

bool Event::is_complete() const {
  return noting_failure(state_->device(), [this] { return state_->is_complete(); });
}

std::chrono::duration<double> Event::since(const Event& start) const {
  if (!state_->is_timed() || !start.state_->is_timed() ||
      state_->device() != start.state_->device()) {
    throw Error{
        Error::Code::invalid_argument,
        "only two events recorded on one device, with timing, can be timed against each other"};
  }
  start.wait();
  wait();
  return std::chrono::duration<double>{
      state_->wait_for_release()->seconds_since(*start.state_->wait_for_release())};
}

std::chrono::steady_clock::time_point Event::time() const {
  if (!state_->is_timed()) {
    throw Error{Error::Code::invalid_argument, "only an event recorded with timing has a time"};
  }
  wait();
  return time_of(*state_->device(), *state_->wait_for_release());
}

namespace {

struct SetWhenDropped {
  Event event = detail::Internals::wrap<Event>(detail::EventState::make());

  ~SetWhenDropped() {
    detail::ignoring_failure([this] { detail::state_of(event).release(nullptr, nullptr); });
  }
};

std::shared_ptr<const Event> make_signal_event() {
  const auto owner = std::make_shared<SetWhenDropped>();
  return {owner, &owner->event};
}

}  // namespace

Signal::Signal() : event_{make_signal_event()} {}

void Signal::set() const { detail::state_of(*event_).release(nullptr, nullptr); }

Event Signal::event() const { return *event_; }

}  // namespace koine
