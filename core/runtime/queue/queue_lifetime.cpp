// How a queue begins and ends: with its last handle, or with the process.

#include "runtime/base/internals.hpp"
#include "runtime/base/shutdown.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/queue/queue_state.hpp"
#include "support/os/exit.hpp"

namespace koine::detail {
namespace {

/// Under `os::table_mutex`.
std::map<const QueueState*, std::weak_ptr<QueueState>>& open_queues() {
  static auto& queues = *new std::map<const QueueState*, std::weak_ptr<QueueState>>;
  return queues;
}

}  // namespace

std::shared_ptr<QueueState> QueueState::open(DeviceState& device,
                                             std::unique_ptr<backend::Stream> stream) {
  auto queue = std::make_shared<QueueState>(device, std::move(stream));
  {
    const std::lock_guard lock{os::table_mutex()};
    open_queues().emplace(queue.get(), queue);
  }
  finish_work_at_shutdown(settle_all_for_exit);
  return {queue.get(), [queue](QueueState*) mutable { std::exchange(queue, nullptr)->close(); }};
}

QueueState::QueueState(DeviceState& device, std::unique_ptr<backend::Stream> stream)
    : device_{device},
      channel_{std::make_shared<Channel>(device.driver(), std::move(stream))},
      runner_{device, *channel_->stream} {}

QueueState::~QueueState() {
  timeline_.close();
  const std::lock_guard lock{os::table_mutex()};
  open_queues().erase(this);
}

std::vector<std::shared_ptr<QueueState>> QueueState::all_open() {
  std::vector<std::shared_ptr<QueueState>> queues;
  const std::lock_guard lock{os::table_mutex()};
  queues.reserve(open_queues().size());
  for (const auto& [address, known] : open_queues()) {
    if (address->birthplace_.is_inherited()) continue;
    if (auto queue = known.lock()) queues.push_back(std::move(queue));
  }
  return queues;
}

void QueueState::collect_all_traces() {
  for (const auto& queue : all_open()) queue->runner_.collect_trace();
}

void QueueState::settle_all_for_exit() noexcept {
  std::vector<std::shared_ptr<QueueState>> queues;
  ignoring_failure([&] { queues = all_open(); });
  for (const auto& queue : queues) {
    queue->settle_for_exit();
    queue->runner_.collect_trace();
  }
  // A callback may be waiting for something that will now never happen.
  Watcher::let_all_finish(std::chrono::seconds{1});
}

void QueueState::close() noexcept {
  if (birthplace_.is_inherited() || os::have_threads_been_killed()) {
    return abandon(weak_from_this().lock());
  }
  const bool has_settled = settle();
  runner_.collect_trace();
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

bool QueueState::settle() noexcept {
  try {
    Lock lock{mutex_};
    const bool has_work = !timeline_.is_idle() || is_stream_shared_;
    const bool is_runner = running_thread_ == std::this_thread::get_id();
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
    stream().wait();
  } catch (...) {
    device_.print_unawaited(std::current_exception());
  }
  print_failures();
}

void QueueState::print_failures() noexcept {
  for (const std::exception_ptr& failure : failures().take()) device_.print_unawaited(failure);
}

std::optional<std::uint64_t> QueueState::first_gated() {
  // How far each queue's commands have been followed without meeting a signal.
  std::map<const Timeline*, std::uint64_t> followed;
  const auto leads_to_signal = [&](const std::shared_ptr<EventState>& first) {
    for (std::deque open{first}; !open.empty();) {
      const std::shared_ptr event = std::move(open.back());
      open.pop_back();
      if (event->is_released()) continue;
      if (event->device() == nullptr) return true;
      const auto [timeline, number] = event->place();
      const auto queue = event->queue();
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

}  // namespace koine::detail
