#include "runtime/queue/queue_state.hpp"

#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/program/program_state.hpp"
#include "runtime/queue/pipe_turn.hpp"
#include "support/overloaded.hpp"

namespace koine::detail {

void QueueState::check_not_capturing(const char* action) const {
  if (capture() == nullptr) return;
  fail(Code::unsupported,
       "cannot {} during a capture: nothing runs until the graph does. Do that before or after "
       "Queue::capture. Launches, copies, fills, read_async, write_async and call can be captured.",
       action);
}

void QueueState::add(const Command& command) {
  check_not_inherited(birthplace_);
  if (Capture* current = capture()) return current->add(command);
  if (is_empty(command)) return;
  if (blocks_host(command) && is_being_recorded()) {
    fail(
        Code::unsupported,
        "the queue's stream is being recorded into the driver's graph, which cannot hold work that "
        "needs the host, such as a kernel that prints, has checks or enqueues");
  }
  const auto* launch = std::get_if<StoredLaunch>(&command);
  std::optional<PipeTurn> pipe_turn;
  if (launch != nullptr && launch->kernel->takes_pipes()) pipe_turn.emplace(*this, launch->pipes());

  const std::lock_guard lock{mutex_};
  for_each_allocation(command, [this](Allocation& allocation) { use(allocation); });
  if (blocks_host(command) || !go_direct()) {
    return hold(
        Work{command, launch != nullptr && launch->kernel->reports() ? reporter_ : nullptr});
  }
  runner_.run(command);
  // This saves the wait that follows a call of the driver.
  const auto* copy = std::get_if<Copy>(&command);
  if (copy != nullptr && copy->plan.may_block && !trace::is_recording() &&
      device_.driver().traits.has_blocking_reads) {
    timeline_.complete(timeline_.last());
  }
}

void QueueState::launch(const std::shared_ptr<KernelState>& kernel, const Range& range,
                        std::span<const ArgumentView> arguments) {
  check_device(*kernel, device_);
  check_not_inherited(birthplace_);
  if (kernel->reports() || kernel->enqueues() || kernel->takes_pipes() || capture() != nullptr) {
    return add(StoredLaunch::make(kernel, range, arguments));
  }
  Lock lock{mutex_};
  const Shape& shape = shapes_.shape_for(range, *kernel);
  binding_.bind(*kernel, arguments);
  const CheckedLaunch checked{*kernel, binding_, shape};
  if (shape.items() == 0) return;
  for (const Binding::Bound& bound : binding_.arguments()) {
    if (bound.allocation != nullptr) use(*bound.allocation);
  }
  if (!has_backlog() && !should_delay_launch() && go_direct())
    return runner_.run(checked, kernel->signature().name);
  hold(Work{StoredLaunch{kernel, binding_, shape}, nullptr});
  // As a driver's own queue does, this one stops a program that is very far ahead.
  constexpr std::size_t most_delayed = 4096;
  const std::uint64_t number = timeline_.last();
  if (backlog_.size() < most_delayed || !timeline_.is_unblocked(number)) return;
  lock.unlock();
  submit_through(number);
}

void QueueState::add(const RunStretch& part) {
  const std::lock_guard lock{own_mutex()};
  for (Allocation* allocation : part.stretch->allocations) use(*allocation);
  go_direct() ? runner_.run(part) : hold(part);
}

void QueueState::claim(Allocation& allocation) {
  const std::lock_guard lock{own_mutex()};
  use(allocation);
  timeline_.next();
}

std::shared_ptr<EventState> QueueState::record(Timing timing) {
  const std::lock_guard lock{own_mutex()};
  auto event = EventState::of_queue(*this, timing);
  go_direct() ? event->release(stream().mark(timing), failures().first()) : hold(Record{event});
  return event;
}

void QueueState::wait_for(const std::shared_ptr<EventState>& event) {
  check_not_inherited(event->birthplace());
  const std::lock_guard lock{own_mutex()};
  backend::Marker* marker =
      event->device() == &device_ && event->is_released() ? event->wait_for_release() : nullptr;
  if (marker != nullptr && go_direct()) return stream().wait_for(*marker);
  hold(Await{event});
  if (!event->is_released()) awaited_[timeline_.last()] = event;
}

void QueueState::report_to(std::shared_ptr<Reporter> reporter) {
  const std::lock_guard lock{own_mutex()};
  reporter_.swap(reporter);
}

void QueueState::share_stream() {
  is_stream_shared_ = true;
  submit_through(timeline_.last());
}

void QueueState::follow_inherited(Allocation& allocation) {
  if (allocation.usage().includes(timeline_)) return;
  // The earlier buffer's work is all with the driver, or it would still own the memory.
  auto [marker, device] = allocation.inherited().timeline->mark();
  if (!marker) return;
  if (device == &channel_->device && !has_backlog()) {
    stream().wait_for(*marker);
  } else {
    push(Follow{std::move(marker)});
  }
}

void QueueState::hold(Entry entry) {
  const auto* work = std::get_if<Work>(&entry);
  const bool blocks =
      work != nullptr ? blocks_host(work->command) : std::holds_alternative<Await>(entry);
  push(std::move(entry));
  const std::uint64_t number = timeline_.next();
  if (blocks) last_blocking_ = number;
  if (timeline_.is_submitted(last_blocking_)) timeline_.note_unblocked();
}

void QueueState::push(Entry entry) {
  if (!worker_.joinable()) worker_ = std::thread{[queue = shared_from_this()] { queue->work(); }};
  const std::uint64_t number = timeline_.last() + 1;
  const bool is_first = !has_backlog();
  backlog_.push_back({number, std::move(entry)});
  if (is_first) timeline_.hold_from(number);
  if (can_run_next()) backlog_changed_.notify_all();
}

void QueueState::run(const Held& held) {
  const auto run_work = [&](const Work& work) {
    if (runs_on_host(work.command)) {
      stream().wait();
      timeline_.complete(held.number - 1);
      device_.collect();
    }
    constexpr std::chrono::microseconds pause{250};
    while (timeline_.is_unblocked(held.number) && should_delay_launch())
      std::this_thread::sleep_for(pause);
    runner_.run(work.command, work.reporter.get());
  };
  const auto release = [this](const Record& record) {
    std::unique_ptr<backend::Marker> marker;
    try {
      marker = stream().mark(record.event->timing());
    } catch (...) {
      failures().add(std::current_exception());
    }
    record.event->release(std::move(marker), failures().first());
  };
  const auto await = [this](const Await& wait) {
    backend::Marker* marker = wait.event->wait_for_release();
    marker != nullptr&& wait.event->device() == &device_ ? stream().wait_for(*marker)
                                                         : wait.event->wait();
  };
  std::visit(
      Overloaded{run_work, release, await, [this](const RunStretch& part) { runner_.run(part); },
                 [](const Follow& follow) { follow.marker->wait(); }},
      held.entry);
}

void QueueState::run_next(Lock& lock) {
  std::optional<Held> held{std::move(backlog_.front())};
  backlog_.pop_front();
  running_ = held->number;
  running_thread_ = std::this_thread::get_id();
  lock.unlock();
  {
    const Capture::Pause pause;
    try {
      run(*held);
    } catch (...) {
      failures().add(std::current_exception());
    }
    held.reset();
  }
  lock.lock();
  awaited_.erase(std::exchange(running_, 0));
  running_thread_ = {};
  backlog_.empty() ? timeline_.hold_nothing() : timeline_.hold_from(backlog_.front().number);
  backlog_changed_.notify_all();
}

void QueueState::work() {
  Lock lock{mutex_};
  while (true) {
    backlog_changed_.wait(lock,
                          [this] { return can_run_next() || (is_closed_ && !has_backlog()); });
    if (!can_run_next()) break;
    run_next(lock);
  }
  lock.unlock();
  settle();
}

void QueueState::submit_through(std::uint64_t number) {
  Lock lock{own_mutex()};
  while (has_backlog() && (running_ != 0 ? running_ : backlog_.front().number) <= number) {
    if (running_thread_ == std::this_thread::get_id()) {
      throw Error{Code::invalid_argument,
                  "a function that a queue calls cannot wait for that queue; use another one"};
    }
    can_run_next() ? run_next(lock) : backlog_changed_.wait(lock);
  }
}

void QueueState::finish() {
  const std::uint64_t last = timeline_.last();
  submit_through(last);
  if (is_stream_shared_ || !timeline_.is_complete(last)) stream().wait();
  timeline_.complete(last);
  device_.collect();
}

void QueueState::wait() {
  finish();
  if (const auto failed = failures().take(); !failed.empty()) std::rethrow_exception(failed[0]);
}

}  // namespace koine::detail
