#include "runtime/memory/allocation.hpp"

#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"

namespace koine::detail {

Allocation::Allocation(DeviceState& device, std::uint64_t size, const Timeline* own)
    : device_{device}, block_{size > 0 ? device.pool().take(size, own) : Pool::Block{}} {
  if (block_.uses.empty()) return;
  inherited_ = block_.uses.front();
  usage_.note(inherited_);
}

Allocation::~Allocation() {
  if (block_.capacity == 0) return;
  ignoring_failure([this] {
    block_.uses = usage_.unfinished();
    block_.is_reusable = !is_shared_;
    device_.pool().give(std::move(block_));
  });
}

std::uint64_t bytes_for(std::uint64_t count, std::size_t element_size) {
  if (count > UINT64_MAX / element_size) {
    fail(Code::out_of_memory, "{} elements of {} bytes are more than any device has memory for",
         count, element_size);
  }
  return count * element_size;
}

}  // namespace koine::detail
