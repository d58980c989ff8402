#include <cstring>
#include <koine/host_memory.hpp>

#include "runtime/device_state.hpp"
#include "runtime/internals.hpp"
#include "runtime/memory/allocation.hpp"

namespace koine::detail {
namespace {

using MemoryKind = backend::Memory::Kind;

std::unique_ptr<backend::Memory> allocate_for_host(DeviceState& device, MemoryKind kind,
                                                   std::uint64_t size) {
  const char* what = kind == MemoryKind::shared ? "shared" : "pinned";
  if (kind == MemoryKind::shared && device.info().sharing == Sharing::none) {
    fail(Code::unsupported, "{} has no shared virtual memory; use a koine::Buffer and indices",
         device.description());
  }
  if (size > device.info().max_buffer_size) {
    fail(Code::out_of_memory, "cannot allocate {} bytes of {} memory: {} allows {} at most", size,
         what, device.description(), device.info().max_buffer_size);
  }
  return device.pool().allocate(kind, std::max<std::uint64_t>(size, 1));
}

std::byte* add_shared_region(DeviceState& device, std::uint64_t size) {
  return device.shared_heap().add_region(allocate_for_host(device, MemoryKind::shared, size),
                                         std::max<std::uint64_t>(size, 1));
}

void retire_shared_region(DeviceState& device, const std::byte* start) {
  device.retire(std::shared_ptr<const std::byte>{
      start, [&device](const std::byte* region) { device.shared_heap().remove_region(region); }});
}

}  // namespace

std::shared_ptr<std::byte> make_pinned(const Device& device, std::uint64_t count,
                                       std::size_t element_size) {
  DeviceState& state = state_of(device);
  const std::uint64_t size = bytes_for(count, element_size);
  std::shared_ptr memory = allocate_for_host(state, MemoryKind::pinned, size);
  std::byte* start = memory->host;
  std::memset(start, 0, size);
  state.stager().note_pinned({start, size});
  return {start, [&state, memory = std::move(memory)](const std::byte* dropped) mutable {
            state.stager().forget_pinned(dropped);
            state.retire(std::move(memory));
          }};
}

std::shared_ptr<std::byte> make_shared_memory(const Device& device, std::uint64_t count,
                                              std::size_t element_size) {
  DeviceState& state = state_of(device);
  const std::uint64_t size = bytes_for(count, element_size);
  std::byte* start = add_shared_region(state, size);
  std::memset(start, 0, size);
  return {start, [&state](const std::byte* dropped) { retire_shared_region(state, dropped); }};
}

std::byte* allocate_shared(const Device& device, std::uint64_t count, std::size_t element_size) {
  DeviceState& state = state_of(device);
  const std::uint64_t size = bytes_for(count, element_size);
  const auto grow = [&state](std::uint64_t bytes) { return add_shared_region(state, bytes); };
  return size > SharedHeap::largest_piece ? grow(size) : state.shared_heap().take_piece(size, grow);
}

void deallocate_shared(const Device& device, std::byte* start, std::uint64_t size) noexcept {
  ignoring_failure([&] {
    if (size > SharedHeap::largest_piece) {
      retire_shared_region(state_of(device), start);
    } else {
      state_of(device).shared_heap().give_piece(start, size);
    }
  });
}

}  // namespace koine::detail
