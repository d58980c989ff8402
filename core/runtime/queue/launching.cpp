// How a launch joins a queue.

#include "runtime/queue/launching.hpp"

#include "runtime/base/internals.hpp"
#include "runtime/command/reporter.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/memory/pipe_state.hpp"
#include "runtime/program/program_state.hpp"
#include "runtime/queue/relay.hpp"

namespace koine::detail {
namespace {

/// Kernels rely on a pipe's moving one way only while they run.
std::vector<PipeState*> pipes_among(const KernelState& kernel,
                                    std::span<const ArgumentView> arguments) {
  Binding binding;
  binding.bind(kernel, arguments);
  const std::vector<Parameter>& parameters = kernel.signature().parameters;
  const auto bound = binding.arguments();
  std::vector<PipeState*> pipes;
  for (std::size_t i = 0; i < bound.size(); ++i) {
    if (bound[i].kind != ArgumentView::Kind::pipe) continue;
    for (std::size_t j = 0; j < i; ++j) {
      if (bound[j].resource == bound[i].resource &&
          parameters[j].is_read != parameters[i].is_read) {
        fail(Code::invalid_argument,
             "cannot launch '{}': '{}' and '{}' are one pipe, and no kernel may both read and "
             "write one",
             kernel.signature().name, parameters[j].name, parameters[i].name);
      }
    }
    pipes.push_back(static_cast<PipeState*>(bound[i].resource));
  }
  return pipes;
}

/// Either helper may be null. With one, this blocks until the kernel is done.
void run_stored(backend::Stream& stream, const StoredLaunch& launch, Reporter* reporter,
                Relay* relay) {
  const backend::Memory* report_buffer =
      reporter != nullptr ? reporter->begin(stream, launch.kernel->program().device()) : nullptr;
  launch.checked().with_memory_ready(stream, [&](LaunchExtras extras) {
    extras.report_buffer = report_buffer;
    if (relay != nullptr) {
      relay->run(stream, launch, extras);
    } else {
      std::vector<backend::Operand> operands;
      launch.checked().issue(stream, operands, extras);
    }
  });
  if (reporter != nullptr) reporter->finish(stream, *launch.kernel);
}

}  // namespace

void check_device(const KernelState& kernel, const DeviceState& device) {
  if (&kernel.program().device() != &device) {
    fail(Code::invalid_argument, "cannot launch '{}' on {}: it was built for another device, {}",
         kernel.signature().name, device.description(), kernel.program().device().description());
  }
}

void launch(QueueState& queue, const std::shared_ptr<KernelState>& kernel, const Range& range,
            std::span<const ArgumentView> arguments) {
  check_device(*kernel, queue.device());
  check_not_inherited(queue.device().birthplace());
  std::optional<PipeTurn> pipe_turn;
  if (kernel->takes_pipes()) pipe_turn.emplace(queue, pipes_among(*kernel, arguments));

  QueueState::Turn turn{queue};
  auto& [shapes, binding, operands] = turn.scratch();
  const Shape& shape = shapes.shape_for(range, *kernel);
  binding.bind(*kernel, arguments);
  const CheckedLaunch checked{*kernel, binding, shape};
  if (shape.items() == 0) return;
  for (const Binding::Bound& bound : binding.arguments()) {
    if (bound.allocation != nullptr) turn.use(*bound.allocation);
  }
  if (backend::Stream* stream = kernel->reports() || kernel->enqueues() ? nullptr : turn.direct()) {
    const trace::DeviceSpan span{queue.track(), *stream, "kernel", kernel->signature().name};
    checked.run(*stream, operands);
    return;
  }

  hold_launch(queue, turn, {kernel, binding, shape});
}

void hold_launch(QueueState& queue, QueueState::Turn& turn, StoredLaunch launch) {
  const KernelState& kernel = *launch.kernel;
  if (kernel.reports() && !turn.reporter()) turn.reporter() = std::make_shared<Reporter>(nullptr);
  if (kernel.enqueues() && !turn.relay()) turn.relay() = std::make_shared<Relay>(queue.device());
  turn.hold([track = queue.track(), stored = std::move(launch),
             reporter = kernel.reports() ? turn.reporter() : nullptr,
             relay = kernel.enqueues() ? turn.relay() : nullptr](backend::Stream& stream) {
    const trace::DeviceSpan span{track, stream, "kernel", stored.kernel->signature().name};
    run_stored(stream, stored, reporter.get(), relay.get());
  });
}

}  // namespace koine::detail
