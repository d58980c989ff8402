#include <nanobind/ndarray.h>

#include "bindings.hpp"

namespace koine::python {
namespace {

/// On a CPU it is memory whose address the host knows, so that other libraries can have it.
Memory allocate(const Device& device, nb::object dtype, std::uint64_t size, nb::handle contents) {
  const std::span bytes = contents.is_none() ? std::span<std::byte>{} : host_bytes_of(contents);
  const SharedQueue queue = TrackedQueue::default_for(device);
  Memory memory{device, {}, std::move(dtype)};
  PinnedBuffer<std::byte>& host = memory.storage->host;
  without_gil([&] {
    if (Place::of(device) != Place{} || size == 0) {
      memory.bytes = bytes.empty() ? Buffer<std::byte>{queue->queue(), Size{size}}
                                   : Buffer<std::byte>{queue->queue(), bytes};
      return;
    }
    host = {device, Size{size}};
    std::ranges::copy(bytes.first(std::min<std::size_t>(size, bytes.size())), host.begin());
    memory.bytes = Buffer<std::byte>::over(device, host);
  });
  return memory;
}

Memory view_of_tensor(const Device& device, nb::handle array) {
  const Operand operand = Operand::of_array(array, device, Use::read);
  Memory memory{device, operand.buffer, operand.dtype};
  memory.storage->tensor = operand.tensor;
  memory.storage->tensor_owner = operand.owner;
  memory.storage->is_read_only = read_tensor(array).is_read_only;
  return memory;
}

void transfer(nb::handle array, nb::handle host, Use use) {
  const Memory& memory = nb::cast<const Memory&>(array);
  const std::span bytes = host_bytes_of(host);
  Work work = Work::after_waiting(memory.device, Operand::of_array(array, memory.device, use));
  work.run([&](const Queue& queue) {
    use == Use::read ? queue.read(memory.bytes, bytes) : queue.write(memory.bytes, bytes);
  });
}

void copy(const Device& device, nb::handle source, nb::handle target, nb::handle queue) {
  Work work{device, queue};
  work.operands = {Operand::of_array(source, device, Use::read),
                   Operand::of_array(target, device, Use::write)};
  work.run([&](const Queue& on) { on.copy(work.operands[0].buffer, work.operands[1].buffer); });
}

void fill(const Device& device, nb::handle target, const nb::bytes& element, nb::handle queue) {
  const auto pattern = bytes_of(element);
  Work work{device, queue};
  work.operands.push_back(Operand::of_array(target, device, Use::write));
  work.run([&](const Queue& on) { on.fill(work.operands[0].buffer, pattern); });
}

/// Makes the array ready for a library that works on `stream`, and gives its address. Without a
/// stream, that library sees to the order itself.
std::byte* lend(const Memory& memory, std::optional<std::uintptr_t> stream) {
  Storage& storage = *memory.storage;
  if (Place::of(memory.device) == Place{}) {
    storage.wait(true);
    storage.is_seen_by_host = true;
    return storage.host.data() + memory.offset;
  }
  const native::Handle address =
      without_gil([&] { return native::memory_of(memory.bytes).handle; });
  if (stream && *stream <= 1) {
    storage.consumer = TrackedQueue::of_stream(memory.device, {});
    storage.order(*storage.consumer, true);
  } else if (stream) {
    // Any other stream may be destroyed at any time, so it is not kept.
    std::vector<SharedQueue> users = storage.readers;
    if (storage.writer) users.push_back(storage.writer);
    for (const SharedQueue& user : users) {
      if (user->is_being_recorded()) continue;
      const Event done = user->queue().record(Timing::off);
      without_gil([&] { native::make_wait(native::Handle{*stream}, done); });
    }
  }
  return std::bit_cast<std::byte*>(address);
}

/// An object whose `__dlpack__` gives the array's capsule.
nb::ndarray<nb::array_api> exporter_of(nb::handle array, const std::vector<std::size_t>& shape,
                                       std::pair<std::uint8_t, std::uint8_t> code_and_bits,
                                       std::optional<std::uintptr_t> stream) {
  const Memory& memory = nb::cast<const Memory&>(array);
  const auto [kind, ordinal] = Place::of(memory.device);
  return {lend(memory, stream),
          shape.size(),
          shape.data(),
          array,
          nullptr,
          {code_and_bits.first, code_and_bits.second, 1},
          static_cast<int>(kind),
          ordinal};
}

nb::tuple describe(nb::handle array) {
  std::vector<std::int64_t> shape;
  const Tensor tensor = read_tensor(array, &shape);
  return nb::make_tuple(tensor.dtype, shape,
                        std::pair{static_cast<int>(tensor.place.kind), tensor.place.ordinal});
}

}  // namespace

std::span<std::byte> host_bytes_of(nb::handle array) {
  const Tensor tensor = read_tensor(array);
  if (tensor.place != Place{} || !tensor.is_contiguous)
    throw Error{Error::Reason::argument_value, "a contiguous array on the host is needed"};
  return {tensor.start, tensor.size};
}

void bind_arrays(nb::module_& module) {
  nb::class_<Memory>{module, "Memory"}
      .def(nb::init<const Memory&>())
      .def_static("_allocate", allocate, nb::arg(), nb::arg(), nb::arg(), nb::arg().none())
      .def_static("_of_tensor", view_of_tensor)
      .def("_part",
           [](const Memory& self, nb::object dtype, std::uint64_t offset, std::uint64_t size) {
             return Memory{self.device, self.bytes.slice(offset, size), std::move(dtype),
                           self.storage, self.offset + offset};
           })
      .def_ro("_dtype", &Memory::dtype)
      .def("_read", [](nb::handle self, nb::handle host) { transfer(self, host, Use::read); })
      .def("_write", [](nb::handle self, nb::handle host) { transfer(self, host, Use::write); })
      .def("_exporter", exporter_of, nb::arg(), nb::arg(), nb::arg().none());

  module.def("copy", copy, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("fill", fill, nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("describe", describe, nb::arg().none());
}

}  // namespace koine::python
