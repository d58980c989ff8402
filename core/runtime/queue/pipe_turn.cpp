#include "runtime/queue/pipe_turn.hpp"

#include <algorithm>

#include "runtime/base/internals.hpp"
#include "runtime/queue/queue_state.hpp"

namespace koine::detail {

PipeTurn::PipeTurn(QueueState& queue, const std::vector<PipeState*>& pipes) : queue_{queue} {
  for (PipeState* pipe : pipes) pipes_.push_back(static_cast<OrderedPipe*>(pipe));
  std::ranges::sort(pipes_);
  pipes_.erase(std::unique(pipes_.begin(), pipes_.end()), pipes_.end());
  for (OrderedPipe* pipe : pipes_) {
    locks_.emplace_back(pipe->mutex_);
    const auto& last = pipe->last_use_;
    if (last && last->place().timeline != &queue.timeline() && !last->is_over())
      queue.wait_for(last);
  }
}

PipeTurn::~PipeTurn() {
  ignoring_failure([this] {
    const auto event = queue_.record();
    for (OrderedPipe* pipe : pipes_) pipe->last_use_ = event;
  });
}

}  // namespace koine::detail
