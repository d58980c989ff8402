#pragma once

// Koine's objects as OpenCL's, and the reverse. docs/interop.md gives the rules. It needs none of
// OpenCL's headers, and goes with any version of them. Handles that it gives are borrowed, and
// those that it takes are retained.

#include <cstddef>
#include <koine/detail/native.hpp>

struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
struct _cl_event;
struct _cl_mem;

namespace koine::opencl {

/// Where a buffer's elements are: a slice shares its `cl_mem`, which may also be larger than it.
struct Memory {
  _cl_mem* handle = nullptr;  ///< Null for a buffer that was made with no elements.
  std::size_t offset = 0;     ///< In elements, as CLBlast counts.
};

}  // namespace koine::opencl

namespace koine::detail {
KOINE_API opencl::Memory opencl_memory(const Slice& slice, std::size_t element_size);
KOINE_API Slice adopt_opencl_memory(const Device& device, _cl_mem* memory);
}  // namespace koine::detail

namespace koine::opencl {

KOINE_API _cl_context* context_of(const Device& device);
KOINE_API _cl_device_id* id_of(const Device& device);

/// Returns once OpenCL's queue has all the work that Koine's was holding back, so call it again
/// before each batch of your own. The queue's later work, events and waits come after that batch.
KOINE_API _cl_command_queue* queue_of(const Queue& queue);

/// Returns once the queue no longer holds the event back. A `Signal`'s event is refused.
KOINE_API _cl_event* event_of(const Event& event);

template <class T>
Memory memory_of(const Buffer<T>& buffer) {
  return detail::opencl_memory(slice_of(buffer), sizeof(T));
}

/// The device as it is in that context, which then lasts as long as the process. Unless the context
/// is `context_of` one of Koine's devices, the result is none of `Device::all`.
KOINE_API Device device_from(_cl_context* context, _cl_device_id* id);

/// A queue that puts its work on an in-order queue, on `device_from` that queue's context and
/// device. Events have times only if it was made with `CL_QUEUE_PROFILING_ENABLE`.
KOINE_API Queue queue_from(_cl_command_queue* queue);

/// An event, with no timing, for one of that device's context. Its queue is flushed. A user event
/// must be set before a queue that waits for it is dropped.
KOINE_API Event event_from(const Device& device, _cl_event* event);

/// All of a buffer or sub-buffer of that device's context, with no copy.
template <class T>
Buffer<T> buffer_from(const Device& device, _cl_mem* memory) {
  return Buffer<std::byte>{detail::adopt_opencl_memory(device, memory)}.as<T>();
}

}  // namespace koine::opencl
