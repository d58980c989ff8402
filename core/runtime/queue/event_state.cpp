#include "runtime/queue/event_state.hpp"

#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/queue/queue_state.hpp"

namespace koine::detail {

std::shared_ptr<EventState> EventState::make() {
  // A condition variable is not destroyed until its waiters, which a child lacks, have left.
  return {new EventState, [](const EventState* event) {
            if (!event->birthplace_.is_inherited()) delete event;
          }};
}

std::shared_ptr<EventState> EventState::of_signal() { return make(); }

std::shared_ptr<EventState> EventState::of_queue(QueueState& queue, Timing timing) {
  auto event = make();
  event->device_ = &queue.device();
  event->queue_ = queue.weak_from_this();
  event->place_ = {&queue.timeline(), queue.timeline().last() + 1};
  event->timing_ = timing;
  event->watcher_ = queue.watcher();
  return event;
}

std::shared_ptr<EventState> EventState::of_marker(DeviceState& device,
                                                  std::unique_ptr<backend::Marker> marker) {
  auto event = make();
  event->device_ = &device;
  event->release(std::move(marker), nullptr);
  return event;
}

void EventState::release(std::unique_ptr<backend::Marker> marker, std::exception_ptr failure) {
  check_not_inherited(birthplace_);
  const std::lock_guard lock{mutex_};
  if (is_released_) return;
  marker_ = std::move(marker);
  failure_ = std::move(failure);
  is_released_ = true;
  released_.notify_all();
  for (auto& function : std::exchange(callbacks_, {})) watch(std::move(function));
}

backend::Marker* EventState::wait_for_release() {
  check_not_inherited(birthplace_);
  if (!is_released_) {
    if (const auto own = queue()) own->submit_through(place_.number);
  }
  std::unique_lock lock{mutex_};
  released_.wait(lock, [this] { return is_released(); });
  return marker_.get();
}

void EventState::wait() {
  wait_for_release();
  if (needs_driver()) marker_->wait();
  conclude();
}

bool EventState::is_complete() {
  check_not_inherited(birthplace_);
  if (!is_released_ || (needs_driver() && !marker_->is_reached())) return false;
  conclude();
  return true;
}

bool EventState::is_over() noexcept {
  bool is_running = !is_released_;
  if (!is_running && needs_driver()) ignoring_failure([&] { is_running = !marker_->is_reached(); });
  return !is_running;
}

void EventState::on_complete(std::function<void()> function) {
  check_not_inherited(birthplace_);
  const std::lock_guard lock{mutex_};
  is_released_ ? watch(std::move(function)) : callbacks_.push_back(std::move(function));
}

void EventState::note_reached() {
  if (!marker_) return;
  if (place_.timeline != nullptr) place_.timeline->complete(place_.number);
  device_->collect();
}

void EventState::conclude() {
  note_reached();
  if (!failure_) return;
  if (const auto own = queue()) own->failures().forget(failure_);
  std::rethrow_exception(failure_);
}

void EventState::watch(std::function<void()> function) {
  if (!watcher_) watcher_ = std::make_shared<Watcher>();
  watcher_->post([self = shared_from_this(), function = std::move(function)] {
    // Failures are left for a wait to throw.
    ignoring_failure([&] {
      if (self->needs_driver()) self->marker_->wait();
      self->note_reached();
    });
    function();
  });
}

}  // namespace koine::detail
