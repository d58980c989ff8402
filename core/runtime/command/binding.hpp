#pragma once

#include <koine/detail/argument_view.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/memory/allocation.hpp"

namespace koine::detail {

class KernelState;

/// For messages: `float4`, `struct of 12 bytes`.
std::string host_type_name(const HostType& type);

/// A kernel's arguments, checked against its signature and converted. It owns no buffer.
class Binding {
 public:
  struct Bound {
    ArgumentView::Kind kind = ArgumentView::Kind::value;
    Allocation* allocation = nullptr;
    /// A buffer's offset, an address, the size of local memory, a sampler's flags or a value's
    /// place.
    std::uint64_t word = 0;
    Resource* resource = nullptr;
    std::uint64_t size = 0;  ///< Of what a pointer points to.
  };

  /// With room for ordinary kernels, so that binding allocates nothing.
  static Binding with_room();

  void bind(const KernelState& kernel, std::span<const ArgumentView> arguments);
  /// After `bind`, with the same kernel.
  void rebind(const KernelState& kernel, std::size_t index, const ArgumentView& argument);

  std::span<const Bound> arguments() const { return arguments_; }
  const std::byte* value(const Bound& bound) const { return values_.data() + bound.word; }
  std::vector<std::shared_ptr<Allocation>> owned_allocations() const;
  std::vector<std::shared_ptr<Resource>> owned_resources() const;

 private:
  std::vector<Bound> arguments_;
  std::vector<std::byte> values_;
};

}  // namespace koine::detail
