#include <koine/queue.hpp>
#include <memory_resource>

#include "runtime/base/internals.hpp"
#include "runtime/command/reporter.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/queue/queue_state.hpp"

namespace koine {

using detail::Internals;
using detail::QueueState;

Queue::Queue(const Device& device)
    : state_{QueueState::open(detail::state_of(device),
                              detail::state_of(device).driver().make_stream())} {}

Device Queue::device() const { return Internals::wrap<Device>(state_->device()); }

Event Queue::record(Timing timing) const {
  state_->check_not_capturing("record an event");
  return Internals::wrap<Event>(state_->record(timing));
}

void Queue::wait_for(const Event& event) const {
  state_->check_not_capturing("wait for an event");
  state_->wait_for(Internals::handle(event).shared());
}

void Queue::call(std::function<void()> function) const {
  state_->add(detail::HostCall{std::make_shared<std::function<void()>>(std::move(function))});
}

void Queue::wait() const {
  state_->check_not_capturing("wait for the queue");
  noting_failure(&state_->device(), [this] { state_->wait(); });
}

void Queue::print_to(std::function<void(std::string_view)> receiver) const {
  state_->report_to(std::make_shared<detail::Reporter>(std::move(receiver)));
}

void Queue::launch_views(const Kernel& kernel, const Range& range,
                         std::span<const detail::ArgumentView> arguments) const {
  state_->launch(Internals::handle(kernel).shared(), range, arguments);
}

void Queue::launch(const Kernel& kernel, const Range& range,
                   const std::vector<Argument>& arguments) const {
  // Room for the usual few, which unlike an array is not initialised.
  std::array<std::byte, 32 * sizeof(detail::ArgumentView)> room;
  std::pmr::monotonic_buffer_resource memory{room.data(), room.size()};
  std::pmr::vector<detail::ArgumentView> views{&memory};
  views.reserve(arguments.size());
  for (const Argument& argument : arguments) views.push_back(argument.view());
  launch_views(kernel, range, views);
}

void Queue::prefetch_bytes(std::span<const std::byte> bytes, Location where) const {
  if (bytes.empty()) return;
  detail::SharedHeap& heap = state_->device().shared_heap();
  if (!heap.contains(bytes.data()) || !heap.contains(bytes.data() + bytes.size())) {
    detail::fail(Error::Code::invalid_argument, "cannot prefetch what is not shared memory of {}",
                 state_->device().description());
  }
  state_->add(detail::Prefetch{bytes, where});
}

}  // namespace koine
