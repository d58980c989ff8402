#include "runtime/command/copy.hpp"

#include <algorithm>

#include "runtime/memory/device_state.hpp"

namespace koine::detail {
namespace {

/// It goes a piece at a time, so the host memory that it takes is small whatever the size.
void copy_through_host(const CopyPlan& plan) {
  constexpr std::uint64_t piece_size = 4 << 20;
  const std::uint64_t width = std::min(plan.width, piece_size);
  const std::uint64_t rows = std::min(plan.rows, piece_size / width);
  std::vector<std::byte> piece(width * rows);
  for (std::uint64_t slice = 0; slice < plan.slices; ++slice) {
    for (std::uint64_t row = 0; row < plan.rows; row += rows) {
      for (std::uint64_t column = 0; column < plan.width; column += width) {
        backend::Transfer part = plan.transfer(slice);
        part.source.offset += row * part.source.row_pitch + column;
        part.target.offset += row * part.target.row_pitch + column;
        part.width = std::min(width, plan.width - column);
        part.rows = std::min(rows, plan.rows - row);
        const backend::Transfer::Side host{.host = piece.data(), .row_pitch = part.width};
        plan.source.allocation->device().copy_now({part.source, host, part.width, part.rows});
        plan.target.allocation->device().copy_now({host, part.target, part.width, part.rows});
      }
    }
  }
}

Copy::Route route_for(DeviceState& device, const CopyPlan& plan) {
  using enum Copy::Route;
  if (!plan.source.allocation || !plan.target.allocation) {
    return plan.slices == 1 && device.stager().pays_for(plan.transfer(0)) ? staged : by_driver;
  }
  const DeviceState& source = plan.source.allocation->device();
  const DeviceState& other = &source == &device ? plan.target.allocation->device() : source;
  if (&other == &device) return on_device;
  return device.driver().reaches(other.driver(), plan.transfer(0)) ? by_driver : through_host;
}

}  // namespace

void Copy::issue(backend::Stream& stream) const {
  if (route == Route::staged) {
    const auto& on_device = plan.source.allocation ? plan.source : plan.target;
    on_device.allocation->device().stager().copy(plan.transfer(0));
  } else if (route == Route::through_host) {
    copy_through_host(plan);
  } else {
    plan.issue(stream);
  }
}

Copy route_copy(DeviceState& device, CopyPlan plan) {
  const Copy::Route route = route_for(device, plan);
  return {std::move(plan), route};
}

}  // namespace koine::detail
