#include <koine/buffer.hpp>
#include <koine/queue.hpp>

#include "runtime/base/internals.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/memory/host_block.hpp"
#include "runtime/queue/queue_state.hpp"

namespace koine::detail {

Slice Slice::allocate(const Device& device, std::uint64_t count, std::size_t element_size) {
  return allocate_slice(state_of(device), bytes_for(count, element_size), nullptr);
}

Slice Slice::allocate(const Queue& queue, std::uint64_t count, std::size_t element_size) {
  const QueueState& state = state_of(queue);
  return allocate_slice(state.device(), bytes_for(count, element_size), &state.timeline());
}

Slice Slice::holding(const Queue& queue, std::span<const std::byte> bytes) {
  // Memory that nothing else is using can be written without waiting for the queue's other work.
  Slice slice = allocate(queue.device(), bytes.size(), 1);
  if (bytes.empty()) return slice;
  slice.allocation->device().copy_now({.source = {.host = const_cast<std::byte*>(bytes.data())},
                                       .target = {.memory = slice.allocation->memory()},
                                       .width = bytes.size()});
  return slice;
}

Slice Slice::filled(const Queue& queue, std::uint64_t count, std::span<const std::byte> element) {
  Slice slice = allocate(queue, count, element.size());
  queue.fill(Buffer<std::byte>{slice}, element);
  return slice;
}

Slice Slice::over(const Device& device, std::span<std::byte> bytes) {
  DeviceState& state = state_of(device);
  if (bytes.empty()) return allocate(device, 0, 1);
  SharedHeap& heap = state.shared_heap();
  const bool is_shared = state.info().sharing >= Sharing::fine && heap.contains(bytes.data()) &&
                         heap.contains(bytes.data() + bytes.size());
  if ((!is_shared && state.info().type != DeviceInfo::Type::cpu) ||
      reinterpret_cast<std::uintptr_t>(bytes.data()) % 128 != 0) {
    fail(Code::unsupported,
         "{} cannot use this memory in place: it must be aligned to 128 bytes and, unless the "
         "device is a CPU, be fine-grained shared memory",
         state.description());
  }
  return {std::make_shared<Allocation>(state, state.driver().view(bytes),
                                       HostBlock::around(bytes.data())),
          0, bytes.size()};
}

Slice Slice::part(std::uint64_t first, std::uint64_t count, std::size_t element_size) const {
  const std::uint64_t elements = size_of(*this) / element_size;
  if (first > elements || count > elements - first) {
    fail(Reason::outside_memory,
         "a slice of {} elements from element {} is outside its buffer of {}", count, first,
         elements);
  }
  return {allocation, offset + first * element_size, count * element_size};
}

const Slice& Slice::holding_whole(std::size_t element_size) const {
  if (size_of(*this) % element_size != 0) {
    fail(Code::invalid_argument,
         "a buffer of {} bytes holds no whole number of {}-byte elements; take a slice first", size,
         element_size);
  }
  return *this;
}

Device Slice::device() const {
  if (!allocation) fail(Code::invalid_argument, "a null buffer is on no device");
  return Internals::wrap<Device>(allocation->device());
}

}  // namespace koine::detail
