#include <koine/interop/native.hpp>

#include "runtime/api/interop.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/queue/queue_state.hpp"

namespace koine::native {
namespace {

/// That of the event's device. A signal's has none, for which `native_event` refuses it.
std::string_view backend_of(const Event& event) {
  const detail::DeviceState* device = detail::state_of(event).device();
  return device != nullptr ? device->info().backend : std::string_view{};
}

}  // namespace

int ordinal_of(const Device& device) { return detail::state_of(device).driver().ordinal(); }

Handle context_of(const Device& device) {
  return detail::native_context(device.info().backend, device);
}

Handle stream_of(const Queue& queue) {
  return detail::native_stream(queue.device().info().backend, queue);
}

Handle event_of(const Event& event) { return detail::native_event(backend_of(event), event); }

Memory memory_of(const Buffer<std::byte>& buffer) {
  const detail::Slice& slice = slice_of(buffer);
  if (!slice.allocation) return {};
  const backend::Memory* memory = detail::shared_memory(slice.device().info().backend, slice);
  if (memory == nullptr) return {};
  if (memory->native() != Handle{}) return {memory->native(), slice.offset};
  return {Handle{memory->address + slice.offset}};
}

Queue queue_from(const Device& device, Handle stream) {
  return detail::adopt_stream(device.info().backend, device, stream);
}

Event event_from(const Device& device, Handle event) {
  return detail::adopt_event(device.info().backend, device, event);
}

Buffer<std::byte> buffer_from(const Device& device, const Memory& memory, Size size) {
  const std::string& name = device.info().backend;
  detail::DeviceState& state = detail::device_of_backend(name, device);
  if (auto [adopted, whole] = state.driver().adopt_memory(memory.handle); adopted) {
    return Buffer<std::byte>{detail::adopt_memory(state, std::move(adopted), 0, whole)}.slice(
        memory.offset, size);
  }
  const Handle address{static_cast<std::uintptr_t>(memory.handle) + memory.offset};
  return Buffer<std::byte>{detail::adopt_address(name, device, address, size, 1, nullptr)};
}

void make_wait(Handle stream, const Event& event) {
  // It waits until the event has a marker, and throws if it never will.
  event_of(event);
  detail::EventState& state = detail::state_of(event);
  state.device()->driver().adopt_stream(stream)->wait_for(*state.wait_for_release());
}

bool is_being_recorded(const Queue& queue) { return detail::state_of(queue).is_being_recorded(); }

}  // namespace koine::native
