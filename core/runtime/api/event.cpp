#include <koine/event.hpp>

#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/queue/event_state.hpp"

namespace koine {

void Event::wait() const {
  noting_failure(state_->device(), [this] { state_->wait(); });
}

bool Event::is_complete() const {
  return noting_failure(state_->device(), [this] { return state_->is_complete(); });
}

bool Event::has_ended() const noexcept {
  return state_->birthplace().is_inherited() || state_->is_over();
}

void Event::on_complete(std::function<void()> function) const {
  if (!function)
    throw Error{Error::Code::invalid_argument, "an event cannot call an empty function"};
  state_->on_complete(std::move(function));
}

std::chrono::duration<double> Event::since(const Event& start) const {
  if (state_->timing() == Timing::off || start.state_->timing() == Timing::off ||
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
  if (state_->timing() == Timing::off) {
    throw Error{Error::Code::invalid_argument, "only an event recorded with timing has a time"};
  }
  wait();
  return state_->device()->clock().time_of(*state_->wait_for_release());
}

namespace {

struct SetWhenDropped {
  Event event = detail::Internals::wrap<Event>(detail::EventState::of_signal());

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
