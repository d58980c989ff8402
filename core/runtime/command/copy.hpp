#pragma once

#include <memory>

#include "runtime/memory/copy_plan.hpp"
#include "runtime/memory/resource.hpp"

namespace koine::detail {

/// A read, a write or a copy that is not empty, and whose two ends do not overlap.
struct Copy {
  enum class Route : std::uint8_t {
    on_device,     ///< Within one device's memory.
    by_driver,     ///< To or from the host, or a device that the driver reaches.
    staged,        ///< Through the device's `Stager`.
    through_host,  ///< Between devices whose drivers know nothing of each other.
  };

  CopyPlan plan;
  Route route = Route::on_device;
  /// Where a graph has the copy: the pinned or shared memory, if any, that the host's end is in.
  std::shared_ptr<Resource> host_block{};

  /// The host itself moves the bytes, so the stream must be idle.
  bool is_by_host() const { return route == Route::staged || route == Route::through_host; }
  void issue(backend::Stream& stream) const;
};

/// For a queue or graph of `device`, which has at least one of the ends. The plan is not empty, and
/// its ends do not overlap.
Copy route_copy(DeviceState& device, CopyPlan plan);

/// Gives `add` the copies that carry out any plan: none, one, or two through new memory. `own` is
/// as for an `Allocation`.
template <class Add>
void route_copies(DeviceState& device, CopyPlan plan, const Timeline* own, const Add& add) {
  if (plan.size() == 0) return;
  if (!plan.may_overlap()) {
    add(route_copy(device, std::move(plan)));
    return;
  }
  for (CopyPlan& half : plan.through(CopyEnd::of(allocate_slice(device, plan.size(), own)))) {
    add(route_copy(device, std::move(half)));
  }
}

}  // namespace koine::detail
