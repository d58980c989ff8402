#include "operand.hpp"

#include <algorithm>

#include "support/formatted.hpp"

namespace koine::python {
namespace {

std::string description_of(const Device& device) {
  return formatted("{} {} ({})", device.info().backend, device.info().index, device.name());
}

void check_writable(bool is_read_only, Use use) {
  if (!is_read_only || use == Use::read) return;
  throw Error{
      Error::Reason::argument_value,
      "the array is read-only, and may be written here; declare the parameter const if it is only "
      "read, or pass an array that can be written, such as koine.asarray(array).copy()"};
}

void take_stream(Operand& operand, const Tensor& tensor, const Device& device) {
  operand.stream = TrackedQueue::of_stream(device, tensor.stream.handle, tensor.stream.owner);
  operand.needs_host_wait = !tensor.stream.is_known && operand.writes();
}

Operand operand_of_memory(const Memory& memory, const Device& device, Use use) {
  if (memory.device != device) {
    throw Error{Error::Reason::wrong_device,
                formatted("the array is on {}, not on {}; koine.asarray(array, device=device) "
                          "copies it there",
                          description_of(memory.device), description_of(device))};
  }
  const Storage& storage = *memory.storage;
  check_writable(storage.is_read_only, use);
  Operand operand{.use = use,
                  .dtype = memory.dtype,
                  .size = memory.bytes.size(),
                  .buffer = memory.bytes,
                  .storage = memory.storage,
                  .tensor = storage.tensor,
                  .owner = storage.tensor_owner};
  operand.update_stream(device);
  return operand;
}

}  // namespace

void Storage::order(TrackedQueue& queue, bool writes) const {
  const auto is_it = [&](const SharedQueue& other) { return other.get() == &queue; };
  // The copies are for a wait, during which another thread may change these.
  if (writer && !is_it(writer) && std::ranges::none_of(readers, is_it))
    queue.follow(*SharedQueue{writer});
  if (!writes || std::ranges::all_of(readers, is_it)) return;
  for (const SharedQueue& reader : std::vector{readers}) queue.follow(*reader);
}

void Storage::note_use(const SharedQueue& queue, bool writes) {
  if (writer == queue && readers.empty()) return;
  if (writes) {
    // Dropping a queue releases the GIL, so that comes last.
    const auto earlier = std::pair{std::exchange(writer, queue), std::exchange(readers, {})};
  } else if (writer != queue && std::ranges::count(readers, queue) == 0) {
    readers.push_back(queue);
  }
}

void Storage::wait(bool writes) const {
  std::vector<SharedQueue> queues = writes ? readers : std::vector<SharedQueue>{};
  if (writer) queues.push_back(writer);
  for (const SharedQueue& queue : queues) queue->wait();
}

Operand Operand::of_array(nb::handle array, const Device& device, Use use) {
  if (const Memory* memory = instance_of<Memory>(array))
    return operand_of_memory(*memory, device, use);
  Tensor tensor = read_tensor(array);
  if (!tensor.is_contiguous) {
    throw Error{Error::Reason::argument_value,
                "the array's strides are not contiguous in row-major order; pass "
                "np.ascontiguousarray(array), or tensor.contiguous()"};
  }
  check_writable(tensor.is_read_only, use);
  Operand operand{
      .use = use, .dtype = std::move(tensor.dtype), .size = tensor.size, .owner = tensor.owner};
  if (tensor.place == Place{}) {
    operand.host = {tensor.start, tensor.size};
    operand.needs_host_wait = true;
    return operand;
  }
  if (tensor.place != Place::of(device)) {
    throw Error{Error::Reason::wrong_device,
                formatted("the array is on {}, and the work on {}; move the array, or build for "
                          "koine.Device.of(array)",
                          tensor.place.name(), description_of(device))};
  }
  const native::Handle address{reinterpret_cast<std::uintptr_t>(tensor.start)};
  operand.buffer = native::buffer_from(device, {address}, tensor.size);
  operand.tensor = nb::borrow(array);
  take_stream(operand, tensor, device);
  return operand;
}

Operand Operand::of_image(const Pixels& pixels, Use use) {
  return {.use = use, .storage = pixels.storage};
}

void Operand::update_stream(const Device& device) {
  if (tensor.is_valid()) return take_stream(*this, read_tensor(tensor), device);
  if (!storage) return;
  stream = storage->consumer;
  needs_host_wait = storage->is_seen_by_host;
}

}  // namespace koine::python
