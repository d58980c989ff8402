#pragma once

// Koine's objects as CUDA's, and the reverse. docs/interop.md gives the rules. It needs none of
// CUDA's headers, and goes with the runtime's types as with the driver's.

#include <bit>
#include <koine/detail/native.hpp>

struct CUctx_st;
struct CUevent_st;
struct CUstream_st;

namespace koine::cuda {

/// The number that `cudaSetDevice` and `cuDeviceGet` know the device by.
inline int ordinal_of(const Device& device) { return detail::native_ordinal("cuda", device); }

/// The device's primary context, which CUDA's runtime and libraries use too. Koine never leaves it
/// current: make it so before you call them, with `cuCtxSetCurrent` or `cudaSetDevice`.
inline CUctx_st* context_of(const Device& device) {
  return std::bit_cast<CUctx_st*>(detail::native_context("cuda", device));
}

/// Returns once the stream has all the work that the queue was holding back, so call it again
/// before each batch of your own. The queue's later work, events and waits come after that batch.
inline CUstream_st* stream_of(const Queue& queue) {
  return std::bit_cast<CUstream_st*>(detail::native_stream("cuda", queue));
}

/// Returns once the queue no longer holds the event back. The result is good while a handle to the
/// event lasts: wait for it or ask after it, but never record it. A `Signal`'s event is refused.
inline CUevent_st* event_of(const Event& event) {
  return std::bit_cast<CUevent_st*>(detail::native_event("cuda", event));
}

/// The device's address of the first element, good while a handle to the buffer lasts.
template <class T>
T* pointer_of(const Buffer<T>& buffer) {
  return std::bit_cast<T*>(detail::native_address("cuda", slice_of(buffer)));
}

/// A queue that puts its work on a stream of that device. The stream must outlive it.
inline Queue queue_from(const Device& device, CUstream_st* stream) {
  return detail::adopt_stream("cuda", device, std::bit_cast<detail::Native>(stream));
}

/// An event, with no timing, for the work that one of that device's events was last recorded after.
/// You may then destroy yours, or record it again.
inline Event event_from(const Device& device, CUevent_st* event) {
  return detail::adopt_event("cuda", device, std::bit_cast<detail::Native>(event));
}

/// A buffer over `count` elements of that device's memory, with no copy. Koine never frees them,
/// but keeps `owner` until the buffer and the work that uses it are gone.
template <class T>
Buffer<T> buffer_from(const Device& device, T* pointer, Size count,
                      std::shared_ptr<const void> owner = {}) {
  return Buffer<T>{detail::adopt_address("cuda", device, std::bit_cast<detail::Native>(pointer),
                                         count, sizeof(T), std::move(owner))};
}

}  // namespace koine::cuda
