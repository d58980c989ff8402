#include "runtime/api/interop.hpp"

#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/queue/queue_state.hpp"

namespace koine::detail {
namespace {

struct AdoptedMemory final : backend::Memory {
  AdoptedMemory(DeviceState& on, std::shared_ptr<const void> kept)
      : device{on}, owner{std::move(kept)} {}
  ~AdoptedMemory() override {
    if (owner) device.retire(std::move(owner));
  }

  DeviceState& device;
  std::shared_ptr<const void> owner;
};

}  // namespace

DeviceState& device_of_backend(std::string_view backend, const Device& device) {
  DeviceState& state = state_of(device);
  if (state.info().backend != backend) {
    fail(Code::invalid_argument, "{} has no {} handles: choose a device of that back end",
         state.description(), backend);
  }
  state.note_interop();
  return state;
}

const backend::Memory* shared_memory(std::string_view backend, const Slice& slice) {
  if (!slice.allocation) return nullptr;
  device_of_backend(backend, slice.device());
  slice.allocation->share();
  // The program's work may be on any stream, and an earlier buffer may still be using the memory.
  if (const Use& earlier = slice.allocation->inherited(); !earlier.is_over()) {
    earlier.timeline->wait_until_complete(earlier.number, Timeline::OnFailure::raise);
  }
  return slice.allocation->memory();
}

Slice adopt_memory(DeviceState& device, std::unique_ptr<backend::Memory> memory,
                   std::uint64_t offset, std::uint64_t size) {
  return {std::make_shared<Allocation>(device, std::move(memory)), offset, size};
}

int native_ordinal(std::string_view backend, const Device& device) {
  return device_of_backend(backend, device).driver().ordinal();
}

Native native_context(std::string_view backend, const Device& device) {
  return device_of_backend(backend, device).driver().native_context();
}

Native native_stream(std::string_view backend, const Queue& queue) {
  device_of_backend(backend, queue.device());
  QueueState& state = state_of(queue);
  state.check_not_capturing("take the driver's queue");
  state.share_stream();
  return state.native_stream();
}

Native native_event(std::string_view backend, const Event& event) {
  EventState& state = state_of(event);
  if (state.device() == nullptr) {
    fail(Code::invalid_argument,
         "a Signal's event is no driver's: have a queue wait for it, and record an event there");
  }
  device_of_backend(backend, Internals::wrap<Device>(*state.device()));
  if (const backend::Marker* marker = state.wait_for_release()) return marker->native();
  // The driver failed to make one, which this throws.
  event.wait();
  fail(Code::internal, "an event has neither a marker nor a failure");
}

Native native_address(std::string_view backend, const Slice& slice) {
  const backend::Memory* memory = shared_memory(backend, slice);
  return Native{memory != nullptr ? memory->address + slice.offset : 0};
}

Queue adopt_stream(std::string_view backend, const Device& device, Native stream) {
  DeviceState& state = device_of_backend(backend, device);
  auto queue = QueueState::open(state, state.driver().adopt_stream(stream));
  queue->share_stream();
  return Internals::wrap<Queue>(std::move(queue));
}

Event adopt_event(std::string_view backend, const Device& device, Native event) {
  DeviceState& state = device_of_backend(backend, device);
  if (event == Native{}) fail(Code::invalid_argument, "the {} event is null", backend);
  return Internals::wrap<Event>(EventState::of_marker(state, state.driver().adopt_marker(event)));
}

Slice adopt_address(std::string_view backend, const Device& device, Native address,
                    std::uint64_t count, std::size_t element_size,
                    std::shared_ptr<const void> owner) {
  DeviceState& state = device_of_backend(backend, device);
  const std::uint64_t size = bytes_for(count, element_size);
  const auto start = static_cast<std::uint64_t>(address);
  if (size == 0) return Slice::allocate(device, 0, 1);
  if (start == 0 || size > UINT64_MAX - start) {
    fail(Code::invalid_argument, "no buffer of {} bytes can be at the address {:#x}", size, start);
  }
  // Alignment is checked on offsets, so the memory is taken to start where Koine's own would.
  constexpr std::uint64_t alignment = 128;
  auto memory = std::make_unique<AdoptedMemory>(state, std::move(owner));
  memory->address = start - start % alignment;
  return adopt_memory(state, std::move(memory), start % alignment, size);
}

}  // namespace koine::detail
