#pragma once

#include <mutex>
#include <vector>

#include "runtime/memory/pipe_state.hpp"

namespace koine::detail {

class EventState;
class QueueState;

/// Every pipe is one of these: its uses take turns, on whichever queues.
class OrderedPipe final : public PipeState {
 public:
  using PipeState::PipeState;

 private:
  friend class PipeTurn;

  std::mutex mutex_;
  std::shared_ptr<EventState> last_use_;
};

/// What a queue is given while this lasts comes after the pipes' earlier uses, and before their
/// later ones. The caller holds no queue's lock at its start or its end.
class PipeTurn {
 public:
  PipeTurn(QueueState& queue, const std::vector<PipeState*>& pipes);
  PipeTurn(const PipeTurn&) = delete;
  ~PipeTurn();

 private:
  QueueState& queue_;
  std::vector<OrderedPipe*> pipes_;
  std::vector<std::unique_lock<std::mutex>> locks_;
};

}  // namespace koine::detail
