#pragma once

#include <memory>
#include <vector>

#include "runtime/base/trace.hpp"
#include "runtime/command/command.hpp"
#include "runtime/command/reporter.hpp"
#include "runtime/optimizer/kernel_optimizer.hpp"
#include "runtime/queue/graph_replay.hpp"
#include "runtime/queue/pacer.hpp"

namespace koine::detail {

class Relay;

/// Puts one queue's commands on its stream, and into the trace. Whoever has the stream to itself
/// may call `run`.
class Runner {
 public:
  Runner(DeviceState& device, backend::Stream& stream);
  Runner(const Runner&) = delete;
  ~Runner();

  /// It allocates nothing for a launch that has only buffers and values, unless the optimiser times
  /// it.
  void run(const CheckedLaunch& launch, std::string_view name) {
    if (KernelOptimizer* optimizer = KernelOptimizer::for_launch(launch))
      return run_optimized(*optimizer, launch, name);
    const trace::DeviceSpan span{track(), stream_, {"kernel", name}};
    launch.run(stream_, operands_);
  }
  /// A launch that reports needs `reporter`. For a command that `runs_on_host`, the stream is idle.
  void run(const Command& command, Reporter* reporter = nullptr);
  void run(const RunStretch& part);
  /// See `Pacer`.
  bool is_ahead() { return pacer_.is_ahead(); }

  /// Any thread may call it.
  void collect_trace() noexcept { track_.collect(); }

 private:
  /// Null unless the next command is to be traced.
  trace::Track* track() {
    return trace::is_recording() && !stream_.is_being_recorded() ? &track_ : nullptr;
  }
  void run_optimized(KernelOptimizer& optimizer, const CheckedLaunch& launch,
                     std::string_view name);
  void run_with_help(const StoredLaunch& launch, Reporter* reporter);

  DeviceState& device_;
  backend::Stream& stream_;
  trace::Track track_;
  std::unique_ptr<Relay> relay_;
  std::vector<backend::Operand> operands_;
  Pacer pacer_;
};

}  // namespace koine::detail
