#pragma once

#include <mutex>
#include <vector>

#include "runtime/memory/resource.hpp"

namespace koine::detail {

class EventState;
class QueueState;

/// The header that core/builtins/pipe.cl uses, then the packets.
class PipeState final : public Resource {
 public:
  PipeState(Slice slice, std::uint64_t packet_size)
      : Resource{std::move(slice)}, packet_size_{packet_size} {}

  std::uint64_t packet_size() const { return packet_size_; }

 private:
  friend class PipeTurn;

  std::uint64_t packet_size_;
  std::mutex mutex_;
  std::shared_ptr<EventState> last_use_;
};

/// What a queue is given while this lasts comes after the pipes' earlier uses, and before their
/// later ones. The caller holds no queue's lock at its start or its end.
class PipeTurn {
 public:
  PipeTurn(QueueState& queue, std::vector<PipeState*> pipes);
  PipeTurn(const PipeTurn&) = delete;
  ~PipeTurn();

 private:
  QueueState& queue_;
  std::vector<PipeState*> pipes_;
  std::vector<std::unique_lock<std::mutex>> locks_;
};

}  // namespace koine::detail
