#include <cstring>
#include <koine/host_memory.hpp>

#include "runtime/base/internals.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/memory/host_block.hpp"
#include "support/arithmetic.hpp"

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

/// Removes the region when the result's last copy is gone.
std::shared_ptr<std::byte> owning_region(DeviceState& device, std::byte* start) {
  return {start, [&heap = device.shared_heap()](std::byte* region) { heap.remove_region(region); }};
}

std::byte* take_shared_piece(DeviceState& device, std::uint64_t size) {
  return device.shared_heap().take_piece(
      size, [&device](std::uint64_t bytes) { return add_shared_region(device, bytes); });
}

/// Memory that the host may touch now. Small buffers share regions, since drivers do work for each
/// region at each launch.
std::shared_ptr<std::byte> shared_storage(DeviceState& device, std::uint64_t size) {
  constexpr std::uint64_t alignment = 128;
  SharedHeap& heap = device.shared_heap();
  if (size > SharedHeap::largest_piece || !device.pool().is_enabled() || !heap.offers_pieces()) {
    return owning_region(device, add_shared_region(device, size));
  }
  const std::uint64_t rounded = round_up(std::max<std::uint64_t>(size, 1), alignment);
  return {take_shared_piece(device, rounded), [&heap, rounded](std::byte* piece) {
            ignoring_failure([&] { heap.give_piece(piece, rounded); });
          }};
}

}  // namespace

std::shared_ptr<std::byte> make_pinned(const Device& device, std::uint64_t count,
                                       std::size_t element_size) {
  DeviceState& state = state_of(device);
  const std::uint64_t size = bytes_for(count, element_size);
  const std::shared_ptr memory = allocate_for_host(state, MemoryKind::pinned, size);
  const std::span bytes{memory->host, size};
  std::memset(bytes.data(), 0, size);
  Stager& stager = state.stager();
  stager.note_pinned(bytes);
  return HostBlock::make(
      state, bytes, std::shared_ptr<std::byte>{bytes.data(), [&stager, memory](std::byte* start) {
                                                 stager.forget_pinned(start);
                                               }});
}

std::shared_ptr<std::byte> make_shared_memory(const Device& device, std::uint64_t count,
                                              std::size_t element_size) {
  DeviceState& state = state_of(device);
  const std::uint64_t size = bytes_for(count, element_size);
  const std::shared_ptr storage = shared_storage(state, size);
  std::memset(storage.get(), 0, size);
  return HostBlock::make(state, {storage.get(), size}, storage);
}

std::byte* allocate_shared(const Device& device, std::uint64_t count, std::size_t element_size) {
  DeviceState& state = state_of(device);
  const std::uint64_t size = bytes_for(count, element_size);
  return size > SharedHeap::largest_piece ? add_shared_region(state, size)
                                          : take_shared_piece(state, size);
}

void deallocate_shared(const Device& device, std::byte* start, std::uint64_t size) noexcept {
  ignoring_failure([&] {
    if (size > SharedHeap::largest_piece) {
      state_of(device).retire(owning_region(state_of(device), start));
    } else {
      state_of(device).shared_heap().give_piece(start, size);
    }
  });
}

}  // namespace koine::detail
