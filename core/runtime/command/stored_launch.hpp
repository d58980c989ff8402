#pragma once

#include <string_view>

#include "runtime/command/launch.hpp"
#include "runtime/memory/pipe_state.hpp"

namespace koine::detail {

/// A launch that keeps alive all it needs, to be issued later.
struct StoredLaunch {
  std::shared_ptr<KernelState> kernel;
  Binding binding;
  Shape shape;
  std::vector<std::shared_ptr<Allocation>> allocations = binding.owned_allocations();
  std::vector<std::shared_ptr<Resource>> resources = binding.owned_resources();

  /// Both make every check of a launch.
  static StoredLaunch make(const std::shared_ptr<KernelState>& kernel, const Range& range,
                           std::span<const ArgumentView> arguments);
  StoredLaunch with_argument(std::string_view parameter, const ArgumentView& value) const;

  CheckedLaunch checked() const { return {*kernel, binding, shape}; }
  std::vector<PipeState*> pipes() const;
  /// Also keeps each `SharedBuffer` that a plain pointer among the arguments points into. A queue
  /// need not: such memory is retired behind the work that is queued.
  void keep_shared_memory();
};

}  // namespace koine::detail
