#pragma once

#include <memory>
#include <mutex>
#include <string_view>
#include <variant>
#include <vector>

#include "runtime/queue/graph_replay.hpp"

namespace koine::detail {

class QueueState;

/// A list of commands. Its stretches run as the driver's graphs, and the steps between them, which
/// need the host each time, are queued as if they were new.
class GraphState {
 public:
  explicit GraphState(DeviceState& device, Steps steps = {})
      : device_{device}, steps_{std::move(steps)} {}
  GraphState(const GraphState&) = delete;
  ~GraphState() { retire_replays(); }

  DeviceState& device() const { return device_; }

  /// Gives the step's number.
  std::size_t add(Command command);
  void set(std::size_t step, std::string_view parameter, const ArgumentView& value);
  std::vector<std::size_t> launches_of(const KernelState& kernel);

  void run(QueueState& queue);

 private:
  /// The graph as it was at one time. Runs share it, so a change makes a new one.
  using Parts = std::vector<std::variant<RunStretch, std::shared_ptr<const Command>>>;

  std::mutex& own_mutex();
  std::shared_ptr<const Parts> current_parts();
  Parts divide();
  /// They last until their runs are done.
  void retire_replays() noexcept;

  DeviceState& device_;
  std::mutex mutex_;
  Steps steps_;
  std::shared_ptr<const Parts> parts_;                 ///< Null after a change.
  std::vector<std::shared_ptr<GraphReplay>> replays_;  ///< By stretch.
};

}  // namespace koine::detail
