#pragma once

// Drivers' handles as integers, for code that serves every back end, such as another language's
// bindings. The rules are those of the typed headers beside this one: see docs/interop.md.

#include <cstddef>
#include <koine/detail/native.hpp>

namespace koine::native {

/// The bits of a driver's handle or of a device's address.
using Handle = detail::Native;

/// Where a buffer's bytes are. On CUDA and HIP `handle` is the address of the first, and `offset`
/// is 0. On OpenCL it is a `cl_mem`, which slices share.
struct Memory {
  Handle handle{};
  std::uint64_t offset = 0;
};

/// The number that CUDA or HIP knows the device by; 0 on OpenCL.
KOINE_API int ordinal_of(const Device& device);
/// A `CUcontext` or a `cl_context`; null on HIP.
KOINE_API Handle context_of(const Device& device);
/// A stream or a `cl_command_queue`, once it has all the work that the queue was holding back.
KOINE_API Handle stream_of(const Queue& queue);
KOINE_API Handle event_of(const Event& event);
KOINE_API Memory memory_of(const Buffer<std::byte>& buffer);

KOINE_API Queue queue_from(const Device& device, Handle stream);
KOINE_API Event event_from(const Device& device, Handle event);
/// A buffer over `size` bytes of the program's own memory, with no copy.
KOINE_API Buffer<std::byte> buffer_from(const Device& device, const Memory& memory, Size size);

/// Has a stream of the event's device wait for it, and keeps nothing of that stream. The host waits
/// only while a queue holds the event back.
KOINE_API void make_wait(Handle stream, const Event& event);

/// Whether the program is recording the queue's stream into a graph of the driver's. Launches then
/// join that graph. Events and waits must not be used, and the program keeps the kernels and their
/// buffers for as long as it runs the graph.
KOINE_API bool is_being_recorded(const Queue& queue);

}  // namespace koine::native
