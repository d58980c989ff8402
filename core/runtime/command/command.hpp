#pragma once

// A queue's work as values. Each has passed its checks and keeps alive the device memory and code
// that it needs, so it can be run now, held back, or kept in a graph and run many times.

#include <functional>
#include <optional>
#include <variant>

#include "runtime/command/copy.hpp"
#include "runtime/command/stored_launch.hpp"
#include "runtime/memory/image_state.hpp"
#include "runtime/timeline/track.hpp"

namespace koine::detail {

/// The copies and fills before it have changed the image's pixels.
struct ImageWritten {
  std::shared_ptr<ImageState> image;
};

struct Prefetch {
  std::span<const std::byte> bytes;
  Location where = Location::device;
};

/// Every run of a graph calls the same object.
struct HostCall {
  std::shared_ptr<std::function<void()>> function;
};

using Command = std::variant<StoredLaunch, Copy, FillPlan, ImageWritten, Prefetch, HostCall>;

/// Gives `use` each allocation that the command reads or writes.
template <class Visit>
void for_each_allocation(const Command& command, const Visit& use) {
  if (const auto* launch = std::get_if<StoredLaunch>(&command)) {
    for (const auto& allocation : launch->allocations) use(*allocation);
  } else if (const auto* copy = std::get_if<Copy>(&command)) {
    if (copy->plan.source.allocation) use(*copy->plan.source.allocation);
    if (copy->plan.target.allocation) use(*copy->plan.target.allocation);
  } else if (const auto* fill = std::get_if<FillPlan>(&command)) {
    use(*fill->target().allocation);
  }
}

std::vector<ImageState*> images_written_by(const Command& command);

/// It is a launch with no work-items.
bool is_empty(const Command& command);
/// The host does the work itself, once the device has done all that came before.
bool runs_on_host(const Command& command);
/// The host waits for the device before, during or after it.
bool blocks_host(const Command& command);
/// A driver's graph can repeat it with no help from the host but for `images_written_by`.
bool is_replayable(const Command& command);

/// Nothing for what a trace leaves out. The name lasts as long as the command.
std::optional<trace::Label> label_of(const Command& command);

/// For any command but a launch that reports or enqueues. Gives how many of the driver's launches
/// it took. `operands` is room to work in.
std::size_t issue(const Command& command, backend::Stream& stream,
                  std::vector<backend::Operand>& operands);

}  // namespace koine::detail
