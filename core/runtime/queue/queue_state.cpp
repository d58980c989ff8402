#include "runtime/queue/queue_state.hpp"

#include "runtime/base/internals.hpp"
#include "runtime/base/shutdown.hpp"
#include "runtime/memory/device_state.hpp"

namespace koine::detail {
namespace {

std::string message_of(const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return {};
  }
}

}  // namespace

void QueueState::Turn::submit(const Command& command) {
  if (backend::Stream* stream = direct()) {
    command(*stream);
  } else {
    hold(command);
  }
}

void QueueState::Turn::hold(Command command) {
  hold_first_part(std::move(command));
  queue_.timeline_->next();
}

void QueueState::Turn::hold_first_part(Command command) {
  if (!queue_.worker_.joinable()) {
    queue_.worker_ = std::thread{[queue = queue_.shared_from_this()] { queue->work(); }};
  }
  queue_.backlog_.push_back({queue_.timeline_->last() + 1, std::move(command)});
  if (queue_.can_run_next()) queue_.backlog_changed_.notify_all();
}

void QueueState::Turn::follow_inherited(Allocation& allocation) {
  if (allocation.usage().includes(*queue_.timeline_)) return;
  const auto earlier = allocation.inherited().timeline->queue();
  if (!earlier) return;
  // The earlier buffer's work is all with the driver, so this cannot wait on a backlog.
  const std::shared_ptr marker = earlier->stream().mark(Timing::off);
  if (&earlier->device() == &queue_.device_ && !queue_.has_backlog()) {
    queue_.stream_->wait_for(*marker);
  } else {
    hold_first_part([marker](backend::Stream&) { marker->wait(); });
  }
}

std::shared_ptr<QueueState> QueueState::open(DeviceState& device,
                                             std::unique_ptr<backend::Stream> stream) {
  auto queue = std::make_shared<QueueState>(device, std::move(stream));
  queue->timeline_ = &Timeline::open();
  queue->timeline_->publish(queue);
  prepare_for_shutdown();
  return {queue.get(), [queue](QueueState*) mutable { std::exchange(queue, nullptr)->close(); }};
}

QueueState::QueueState(DeviceState& device, std::unique_ptr<backend::Stream> stream)
    : device_{device}, stream_{std::move(stream)} {}

QueueState::~QueueState() {
  if (timeline_ != nullptr) timeline_->close();
}

void QueueState::close() noexcept {
  if (birthplace_.is_inherited()) return abandon(weak_from_this().lock());
  const bool has_settled = settle();
  if (track_) track_->collect();
  {
    const std::lock_guard lock{mutex_};
    is_closed_ = true;
  }
  backlog_changed_.notify_all();
  if (!worker_.joinable()) return;
  // The worker may be dropping the last handle itself, as it destroys a command.
  const bool can_join =
      has_settled && !is_shutting_down() && worker_.get_id() != std::this_thread::get_id();
  ignoring_failure([&] { can_join ? worker_.join() : worker_.detach(); });
}

void QueueState::run_next(Lock& lock) {
  Held held = std::move(backlog_.front());
  backlog_.pop_front();
  running_ = held.number;
  runner_ = std::this_thread::get_id();
  lock.unlock();
  try {
    held.command(*stream_);
  } catch (...) {
    defer(std::current_exception());
  }
  held.command = nullptr;
  lock.lock();
  awaited_.erase(held.number);
  running_ = 0;
  runner_ = {};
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
    if (runner_ == std::this_thread::get_id()) {
      throw Error{Code::invalid_argument,
                  "a function that a queue calls cannot wait for that queue; use another one"};
    }
    can_run_next() ? run_next(lock) : backlog_changed_.wait(lock);
  }
}

void QueueState::finish() {
  const std::uint64_t last = timeline_->last();
  submit_through(last);
  if (is_stream_shared_ || !timeline_->is_complete(last)) stream_->wait();
  timeline_->complete(last);
  device_.collect();
}

void QueueState::wait() {
  finish();
  if (const auto failures = take_failures(); !failures.empty()) std::rethrow_exception(failures[0]);
}

bool QueueState::settle() noexcept {
  try {
    Lock lock{mutex_};
    const bool has_work = !timeline_->is_idle() || is_stream_shared_;
    const bool is_runner = runner_ == std::this_thread::get_id();
    lock.unlock();
    if (has_work && (is_runner || first_gated())) return false;
    if (has_work) finish();
  } catch (...) {
    device_.print_unawaited(std::current_exception());
  }
  print_failures();
  return true;
}

void QueueState::settle_for_exit() noexcept {
  if (settle()) return;
  try {
    if (const auto gated = first_gated()) submit_through(*gated - 1);
    stream_->wait();
  } catch (...) {
    device_.print_unawaited(std::current_exception());
  }
  print_failures();
}

void QueueState::print_failures() noexcept {
  for (const std::exception_ptr& failure : take_failures()) device_.print_unawaited(failure);
}

std::optional<std::uint64_t> QueueState::first_gated() {
  // How far each queue's commands have been followed without meeting a signal.
  std::map<const Timeline*, std::uint64_t> followed;
  const auto leads_to_signal = [&](const std::shared_ptr<EventState>& first) {
    for (std::deque open{first}; !open.empty();) {
      const std::shared_ptr event = std::move(open.back());
      open.pop_back();
      if (event->is_released()) continue;
      const auto [timeline, number] = event->place();
      if (timeline == nullptr) return true;
      const auto queue = timeline->queue();
      if (!queue || number <= followed[timeline]) continue;
      const std::lock_guard lock{queue->mutex_};
      const auto& awaited = queue->awaited_;
      for (auto next = awaited.upper_bound(std::exchange(followed[timeline], number));
           next != awaited.end() && next->first <= number; ++next) {
        if (next->second->device() == nullptr && !next->second->is_released()) return true;
        open.push_back(next->second);
      }
    }
    return false;
  };
  for (std::uint64_t number = 0;;) {
    Lock lock{mutex_};
    const auto next = awaited_.upper_bound(number);
    if (next == awaited_.end()) return std::nullopt;
    number = next->first;
    const std::shared_ptr event = next->second;
    lock.unlock();
    if (leads_to_signal(event)) return number;
  }
}

std::shared_ptr<EventState> QueueState::record(Timing timing) {
  Turn turn{*this};
  auto event = EventState::make(&device_, {timeline_, timeline_->last() + 1}, timing);
  if (backend::Stream* stream = turn.direct()) {
    event->release(stream->mark(timing), first_failure());
    return event;
  }
  turn.hold([this, event, timing](backend::Stream& stream) {
    std::unique_ptr<backend::Marker> marker;
    try {
      marker = stream.mark(timing);
    } catch (...) {
      defer(std::current_exception());
    }
    event->release(std::move(marker), first_failure());
  });
  return event;
}

void QueueState::wait_for(const std::shared_ptr<EventState>& event) {
  check_not_inherited(event->birthplace());
  const bool is_own_device = event->device() == &device_;
  const Command command = [event, is_own_device](backend::Stream& stream) {
    backend::Marker* marker = event->wait_for_release();
    if (marker != nullptr && is_own_device) {
      stream.wait_for(*marker);
    } else {
      event->wait();
    }
  };
  Turn turn{*this};
  if (is_own_device && event->is_released() && event->wait_for_release() != nullptr) {
    turn.submit(command);
    return;
  }
  turn.hold(command);
  if (!event->is_released()) awaited_[timeline_->last()] = event;
}

void QueueState::call(std::function<void()> function) {
  Turn turn{*this};
  turn.hold(
      [this, before = timeline_->last(), function = std::move(function)](backend::Stream& stream) {
        stream.wait();
        timeline_->complete(before);
        device_.collect();
        function();
      });
}

void QueueState::defer(const std::exception_ptr& failure) {
  if (birthplace_.is_inherited()) return;
  const std::lock_guard lock{failure_mutex_};
  constexpr std::size_t most = 16;
  if (failures_.size() < most &&
      std::ranges::count(failures_, message_of(failure), message_of) == 0) {
    failures_.push_back(failure);
  }
}

void QueueState::forget(const std::exception_ptr& failure) {
  const std::lock_guard lock{failure_mutex_};
  if (!failures_.empty() && failures_[0] == failure) failures_.clear();
}

std::exception_ptr QueueState::first_failure() {
  const std::lock_guard lock{failure_mutex_};
  return failures_.empty() ? nullptr : failures_[0];
}

std::vector<std::exception_ptr> QueueState::take_failures() {
  const std::lock_guard lock{failure_mutex_};
  return std::exchange(failures_, {});
}

}  // namespace koine::detail
