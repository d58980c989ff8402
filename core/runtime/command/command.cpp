#include "runtime/command/command.hpp"

#include "runtime/program/program_state.hpp"
#include "support/overloaded.hpp"

namespace koine::detail {

std::vector<ImageState*> images_written_by(const Command& command) {
  if (const auto* written = std::get_if<ImageWritten>(&command)) return {written->image.get()};
  const auto* launch = std::get_if<StoredLaunch>(&command);
  if (launch == nullptr || !launch->kernel->takes_images()) return {};
  return launch->checked().written_images();
}

bool is_empty(const Command& command) {
  const auto* launch = std::get_if<StoredLaunch>(&command);
  return launch != nullptr && launch->shape.items() == 0;
}

bool runs_on_host(const Command& command) {
  const auto* copy = std::get_if<Copy>(&command);
  return copy != nullptr ? copy->is_by_host() : std::holds_alternative<HostCall>(command);
}

bool blocks_host(const Command& command) {
  const auto* launch = std::get_if<StoredLaunch>(&command);
  return launch != nullptr ? launch->kernel->reports() || launch->kernel->enqueues()
                           : runs_on_host(command);
}

bool is_replayable(const Command& command) {
  if (blocks_host(command)) return false;
  if (const auto* launch = std::get_if<StoredLaunch>(&command)) {
    const KernelState& kernel = *launch->kernel;
    return !kernel.takes_pipes() && !kernel.takes_details() &&
           !(kernel.takes_images() && launch->checked().may_use_textures());
  }
  if (const auto* copy = std::get_if<Copy>(&command)) return copy->route == Copy::Route::on_device;
  return !std::holds_alternative<Prefetch>(command);
}

std::optional<trace::Label> label_of(const Command& command) {
  if (const auto* launch = std::get_if<StoredLaunch>(&command)) {
    return trace::Label{"kernel", launch->kernel->signature().name};
  }
  if (const auto* copy = std::get_if<Copy>(&command)) {
    const CopyPlan& plan = copy->plan;
    const char* name = !plan.source.allocation   ? "write"
                       : !plan.target.allocation ? "read"
                                                 : "copy";
    return trace::Label{"copy", name, plan.size()};
  }
  if (const auto* fill = std::get_if<FillPlan>(&command)) {
    return trace::Label{"copy", "fill", fill->target().size};
  }
  return std::nullopt;
}

std::size_t issue(const Command& command, backend::Stream& stream,
                  std::vector<backend::Operand>& operands) {
  if (is_empty(command)) return 0;
  std::size_t launches = 0;
  std::visit(
      Overloaded{
          [&](const StoredLaunch& launch) { launches = launch.checked().run(stream, operands); },
          [&](const Copy& copy) { copy.issue(stream); },
          [&](const FillPlan& fill) { fill.issue(stream); },
          [&](const ImageWritten& written) { written.image->note_written(); },
          [&](const Prefetch& hint) { stream.prefetch(hint.bytes, hint.where == Location::host); },
          [&](const HostCall& call) { (*call.function)(); }},
      command);
  return launches;
}

}  // namespace koine::detail
