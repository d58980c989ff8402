#include "runtime/queue/graph_state.hpp"

#include <algorithm>

#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/program/program_state.hpp"
#include "runtime/queue/queue_state.hpp"

namespace koine::detail {

std::size_t GraphState::add(Command command) {
  const std::lock_guard lock{own_mutex()};
  steps_.push_back(std::make_shared<const Command>(std::move(command)));
  retire_replays();
  return steps_.size() - 1;
}

void GraphState::set(std::size_t step, std::string_view parameter, const ArgumentView& value) {
  const std::lock_guard lock{own_mutex()};
  const auto* old = step < steps_.size() ? std::get_if<StoredLaunch>(steps_[step].get()) : nullptr;
  if (old == nullptr) fail(Code::invalid_argument, "step {} is no launch of this graph", step);
  auto changed = std::make_shared<const Command>(old->with_argument(parameter, value));
  if (is_replayable(*changed) != is_replayable(*steps_[step])) retire_replays();
  steps_[step] = std::move(changed);
  parts_.reset();
}

std::vector<std::size_t> GraphState::launches_of(const KernelState& kernel) {
  const std::lock_guard lock{own_mutex()};
  std::vector<std::size_t> found;
  for (std::size_t step = 0; step < steps_.size(); ++step) {
    const auto* launch = std::get_if<StoredLaunch>(steps_[step].get());
    if (launch != nullptr && launch->kernel.get() == &kernel) found.push_back(step);
  }
  return found;
}

void GraphState::run(QueueState& queue) {
  if (&queue.device() != &device_) {
    fail(Reason::wrong_device, "cannot run a graph on {}: it is for another device, {}",
         queue.device().description(), device_.description());
  }
  if (Capture* capture = queue.capture()) {
    const std::lock_guard lock{own_mutex()};
    return capture->add(steps_);
  }
  const auto parts = current_parts();
  for (const auto& part : *parts) {
    if (const auto* run = std::get_if<RunStretch>(&part)) {
      queue.add(*run);
    } else {
      queue.add(*std::get<std::shared_ptr<const Command>>(part));
    }
  }
}

std::mutex& GraphState::own_mutex() {
  check_not_inherited(device_.birthplace());
  return mutex_;
}

std::shared_ptr<const GraphState::Parts> GraphState::current_parts() {
  const std::lock_guard lock{own_mutex()};
  if (std::ranges::any_of(replays_, &GraphReplay::is_worn)) retire_replays();
  if (!parts_) parts_ = std::make_shared<const Parts>(divide());
  return parts_;
}

GraphState::Parts GraphState::divide() {
  Parts parts;
  std::size_t stretches = 0;
  for (auto next = steps_.begin(); next != steps_.end();) {
    const auto end =
        std::find_if_not(next, steps_.end(), [](const auto& step) { return is_replayable(*step); });
    if (end == next) {
      parts.emplace_back(*next++);
      continue;
    }
    for (const auto& step : std::ranges::subrange{next, end}) {
      if (const auto* launch = std::get_if<StoredLaunch>(step.get()))
        launch->kernel->prepare_for(launch->shape.items());
    }
    if (stretches == replays_.size()) replays_.push_back(std::make_shared<GraphReplay>(device_));
    parts.emplace_back(
        RunStretch{replays_[stretches++], std::make_shared<const Stretch>(Steps(next, end))});
    next = end;
  }
  return parts;
}

void GraphState::retire_replays() noexcept {
  parts_.reset();
  for (auto& replay : replays_) device_.retire(std::move(replay));
  replays_.clear();
}

}  // namespace koine::detail
