#include "runtime/queue/request_tree.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/base/internals.hpp"

namespace koine::detail {

using RequestKind = module::RequestKind;

std::array<std::uint64_t, 2> RequestTree::DeviceEvent::times() const {
  const auto since_start = [&](Clock::time_point time) {
    return static_cast<std::uint64_t>(std::chrono::nanoseconds{time - start}.count());
  };
  return {since_start(end), since_start(completion)};
}

void RequestTree::restart() {
  constexpr std::size_t most_tasks_kept = 1 << 14;
  if (tasks_.size() > most_tasks_kept) *this = {};
  tasks_.assign(1, {});
  running_.assign(1, 0);
  free_tickets_.clear();
  ended_.clear();
  waiting_.clear();
  events_.clear();
}

const RequestTree::Round& RequestTree::next_round(std::span<const std::uint64_t> words) {
  constexpr std::size_t fixed_words = sizeof(module::EnqueueRequest) / sizeof(std::uint64_t);
  now_ = Clock::now();
  round_.children.clear();
  round_.payloads.clear();
  round_.completed.clear();
  ended_.swap(running_);
  round_.children.reserve(words.size() / fixed_words);
  for (const std::uint32_t ticket : ended_) {
    if (tasks_[ticket].event != 0) events_[tasks_[ticket].event].end = now_;
  }

  while (words.size() >= fixed_words && words[0] != 0) {
    module::EnqueueRequest request{};
    std::memcpy(static_cast<void*>(&request), words.data(), sizeof request);
    if (request.words > words.size() || request.words < fixed_words + request.wait_count ||
        request.ticket >= tasks_.size()) {
      throw Error{Code::kernel_fault,
                  "a kernel has overwritten the device's queue, by an access outside its buffers"};
    }
    const auto rest = words.subspan(fixed_words, request.words - fixed_words);
    take(request, rest.first(rest.size() - request.wait_count), rest.last(request.wait_count));
    words = words.subspan(request.words);
  }
  settle();

  if (!round_.children.empty()) return round_;
  if (!waiting_.empty()) {
    fail(Code::kernel_fault,
         "{} enqueued command(s) can never run: they wait for a user event that no kernel sets, or "
         "for their own ancestor",
         waiting_.size());
  }
  if (tasks_[0].status < 0) {
    fail(Code::kernel_fault, "an enqueued command did not run: it waited for an event of status {}",
         tasks_[0].status);
  }
  return round_;
}

void RequestTree::take(const module::EnqueueRequest& request,
                       std::span<const std::uint64_t> payload,
                       std::span<const std::uint64_t> waits) {
  if (request.kind == RequestKind::set_status) {
    complete_event(request.event, request.subject);
    return;
  }
  const std::uint32_t ticket = add_task(request);
  std::uint32_t events_left = 0;
  DeviceEvent* event = nullptr;
  for (const std::uint64_t number : waits) {
    event = &events_[static_cast<std::uint32_t>(number)];
    if (event->status) {
      tasks_[ticket].status = std::min(tasks_[ticket].status, *event->status);
    } else {
      event->waiting.push_back(ticket);
      ++events_left;
    }
  }
  if (events_left == 0) {
    start(ticket, request, payload, event);
  } else {
    waiting_.emplace(ticket, Waiting{request, {payload.begin(), payload.end()}, events_left});
  }
}

std::uint32_t RequestTree::add_task(const module::EnqueueRequest& request) {
  Task& parent = tasks_[request.ticket];
  ++parent.unfinished;
  const Task task{request.ticket, parent.level + 1, request.event};
  if (task.level > most_levels || (free_tickets_.empty() && tasks_.size() > most_unfinished)) {
    fail(Code::limit_exceeded,
         "enqueue_kernel has run away: the limits are {} levels of nesting and {} unfinished "
         "launches. Check the condition that ends the recursion.",
         most_levels, most_unfinished);
  }
  if (free_tickets_.empty()) {
    tasks_.push_back(task);
    return static_cast<std::uint32_t>(tasks_.size() - 1);
  }
  const std::uint32_t ticket = free_tickets_.back();
  free_tickets_.pop_back();
  tasks_[ticket] = task;
  return ticket;
}

void RequestTree::start(std::uint32_t ticket, const module::EnqueueRequest& request,
                        std::span<const std::uint64_t> payload, const DeviceEvent* last_awaited) {
  if (request.event != 0) events_[request.event].start = events_[request.event].end = now_;
  if (request.kind == RequestKind::marker || tasks_[ticket].status < 0) {
    ended_.push_back(ticket);
    return;
  }
  std::vector<std::uint64_t>& payloads = round_.payloads;
  const std::size_t first = payloads.size();
  payloads.insert(payloads.end(), payload.begin(), payload.end());
  if (request.kind == RequestKind::profile && last_awaited != nullptr && payload.size() >= 2) {
    std::ranges::copy(last_awaited->times(), &payloads[first]);
  }
  round_.children.push_back({request, ticket, first, payload.size()});
  running_.push_back(ticket);
}

void RequestTree::complete_event(std::uint32_t number, std::int32_t status) {
  DeviceEvent& event = events_[number];
  if (event.status || status > 0) return;
  event.status = status;
  event.completion = now_;
  for (const std::uint32_t ticket : std::exchange(event.waiting, {})) {
    tasks_[ticket].status = std::min(tasks_[ticket].status, status);
    if (--waiting_.at(ticket).events_left > 0) continue;
    const auto node = waiting_.extract(ticket);
    start(ticket, node.mapped().request, node.mapped().payload, &event);
  }
}

void RequestTree::settle() {
  while (!ended_.empty()) {
    const std::uint32_t ticket = ended_.back();
    ended_.pop_back();
    Task& task = tasks_[ticket];
    if (--task.unfinished > 0 || ticket == 0) continue;
    if (task.event != 0) {
      complete_event(task.event, task.status);
      round_.completed.push_back({task.event, events_[task.event].times()});
    }
    tasks_[task.parent].status = std::min(tasks_[task.parent].status, task.status);
    ended_.push_back(task.parent);
    free_tickets_.push_back(ticket);
  }
}

}  // namespace koine::detail
