#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/queue/capture.hpp"

namespace koine::detail {

/// Neighbouring steps of a graph that are all replayable, as they were at one time.
struct Stretch {
  explicit Stretch(Steps neighbours);

  Steps steps;
  /// Those of all steps, each once.
  std::vector<Allocation*> allocations;
  std::vector<ImageState*> written_images;
};

/// The driver's graph for a stretch, which follows the changes to its launches' arguments. It owns
/// no step: it runs under a queue's lock, where nothing of the program's may be destroyed.
class GraphReplay {
 public:
  explicit GraphReplay(DeviceState& device) : device_{device} {}

  void run(backend::Stream& stream, const std::shared_ptr<const Stretch>& stretch);
  bool is_worn() const { return is_worn_; }

 private:
  void follow(const std::shared_ptr<const Stretch>& stretch);

  DeviceState& device_;
  std::mutex mutex_;
  std::weak_ptr<const Stretch> current_;
  std::vector<std::weak_ptr<const Command>> current_steps_;
  std::atomic<bool> is_worn_ = false;
  std::unique_ptr<backend::Replay> replay_;
  std::vector<std::size_t> first_launches_;  ///< Of each step, among the driver's launches.
  std::vector<backend::Operand> operands_;
};

struct RunStretch {
  std::shared_ptr<GraphReplay> replay;
  std::shared_ptr<const Stretch> stretch;
};

}  // namespace koine::detail
