#include "runtime/queue/runner.hpp"

#include "runtime/memory/device_state.hpp"
#include "runtime/program/program_state.hpp"
#include "runtime/queue/relay.hpp"

namespace koine::detail {

Runner::Runner(DeviceState& device, backend::Stream& stream)
    : device_{device}, stream_{stream}, track_{device.clock(), device.description()} {
  operands_.reserve(128);
}

Runner::~Runner() = default;

void Runner::run(const Command& command, Reporter* reporter) {
  const auto* launch = std::get_if<StoredLaunch>(&command);
  if (launch != nullptr && launch->kernel->history() != nullptr && !is_empty(command))
    return run(launch->checked(), launch->kernel->signature().name);
  const auto label = trace::is_recording() ? label_of(command) : std::nullopt;
  const trace::DeviceSpan span{label ? track() : nullptr, stream_, label.value_or(trace::Label{})};
  if (launch != nullptr && blocks_host(command)) {
    run_with_help(*launch, launch->kernel->reports() ? reporter : nullptr);
  } else {
    issue(command, stream_, operands_);
  }
}

void Runner::run(const RunStretch& part) {
  const trace::DeviceSpan span{track(), stream_, {"graph", "graph"}};
  part.replay->run(stream_, part.stretch);
}

void Runner::run_optimized(KernelOptimizer& optimizer, const CheckedLaunch& launch,
                           std::string_view name) {
  const KernelOptimizer::Choice choice = optimizer.choose(launch, !stream_.is_being_recorded());
  const trace::DeviceSpan span{
      track(), stream_, {.category = "kernel", .name = name, .variant = choice.summary}};
  optimizer.run(choice, launch, stream_, operands_);
  if (choice.unsettled_seconds > 0) pacer_.note(stream_, choice.unsettled_seconds);
}

/// Blocks until the kernel and its descendants are done.
void Runner::run_with_help(const StoredLaunch& launch, Reporter* reporter) {
  const bool enqueues = launch.kernel->enqueues();
  if (enqueues && !relay_) relay_ = std::make_unique<Relay>(device_);
  const backend::Memory* report_buffer =
      reporter != nullptr ? reporter->begin(stream_, device_) : nullptr;
  launch.checked().with_memory_ready(stream_, [&](LaunchExtras extras) {
    extras.report_buffer = report_buffer;
    if (enqueues) {
      relay_->run(stream_, launch, extras);
    } else {
      launch.checked().issue(stream_, operands_, extras);
    }
  });
  if (reporter != nullptr) reporter->finish(stream_, *launch.kernel);
}

}  // namespace koine::detail
