#pragma once

// Koine's objects as HIP's, and the reverse. docs/interop.md gives the rules. It needs none of
// HIP's headers, and goes with any version of them.

#include <bit>
#include <koine/detail/native.hpp>

struct ihipEvent_t;
struct ihipStream_t;

namespace koine::hip {

/// The number that `hipSetDevice` knows the device by. Koine never leaves it current.
inline int ordinal_of(const Device& device) { return detail::native_ordinal("hip", device); }

/// Returns once the stream has all the work that the queue was holding back, so call it again
/// before each batch of your own. The queue's later work, events and waits come after that batch.
inline ihipStream_t* stream_of(const Queue& queue) {
  return std::bit_cast<ihipStream_t*>(detail::native_stream("hip", queue));
}

/// Returns once the queue no longer holds the event back. The result is good while a handle to the
/// event lasts: wait for it or ask after it, but never record it. A `Signal`'s event is refused.
inline ihipEvent_t* event_of(const Event& event) {
  return std::bit_cast<ihipEvent_t*>(detail::native_event("hip", event));
}

/// The device's address of the first element, good while a handle to the buffer lasts.
template <class T>
T* pointer_of(const Buffer<T>& buffer) {
  return std::bit_cast<T*>(detail::native_address("hip", slice_of(buffer)));
}

/// A queue that puts its work on a stream of that device. The stream must outlive it.
inline Queue queue_from(const Device& device, ihipStream_t* stream) {
  return detail::adopt_stream("hip", device, std::bit_cast<detail::Native>(stream));
}

/// An event, with no timing, for the work that one of that device's events was last recorded after.
/// You may then destroy yours, or record it again.
inline Event event_from(const Device& device, ihipEvent_t* event) {
  return detail::adopt_event("hip", device, std::bit_cast<detail::Native>(event));
}

/// A buffer over `count` elements of that device's memory, with no copy. Koine never frees them,
/// but keeps `owner` until the buffer and the work that uses it are gone.
template <class T>
Buffer<T> buffer_from(const Device& device, T* pointer, Size count,
                      std::shared_ptr<const void> owner = {}) {
  return Buffer<T>{detail::adopt_address("hip", device, std::bit_cast<detail::Native>(pointer),
                                         count, sizeof(T), std::move(owner))};
}

}  // namespace koine::hip
