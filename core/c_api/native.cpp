#include <koine/interop/native.hpp>

#include "c_api/boundary.hpp"

using namespace koine::c_api;

koine_status koine_device_get_native(const koine_device* device, int32_t* ordinal,
                                     koine_native* context) {
  return guarded([&] {
    const koine::Device& own = required(device, "device").device;
    required(ordinal, "ordinal") = koine::native::ordinal_of(own);
    required(context, "context") = static_cast<koine_native>(koine::native::context_of(own));
  });
}

koine_status koine_queue_get_native(koine_queue* queue, koine_native* stream) {
  return guarded([&] {
    required(stream, "stream") =
        static_cast<koine_native>(koine::native::stream_of(required(queue, "queue").queue));
  });
}

koine_status koine_event_get_native(const koine_event* event, koine_native* handle) {
  return guarded([&] {
    required(handle, "handle") =
        static_cast<koine_native>(koine::native::event_of(required(event, "event").event));
  });
}

koine_status koine_buffer_get_native(const koine_buffer* buffer, koine_native* memory,
                                     uint64_t* offset) {
  return guarded([&] {
    const koine::native::Memory own = koine::native::memory_of(required(buffer, "buffer").bytes);
    required(memory, "memory") = static_cast<koine_native>(own.handle);
    required(offset, "offset") = own.offset;
  });
}

koine_status koine_queue_from_native(const koine_device* device, koine_native stream,
                                     koine_queue** queue) {
  return create(queue, [&] {
    return koine::native::queue_from(required(device, "device").device,
                                     koine::native::Handle{stream});
  });
}

koine_status koine_event_from_native(const koine_device* device, koine_native handle,
                                     koine_event** event) {
  return create(event, [&] {
    return koine::native::event_from(required(device, "device").device,
                                     koine::native::Handle{handle});
  });
}

koine_status koine_buffer_from_native(const koine_device* device, koine_native memory,
                                      koine_type type, uint32_t width, uint64_t count,
                                      koine_buffer** buffer) {
  return create(buffer, [&]() -> koine_buffer {
    const koine::ElementType elements = element_type_of(type, width);
    return {koine::native::buffer_from(required(device, "device").device,
                                       {koine::native::Handle{memory}}, size_of(elements, count)),
            elements};
  });
}
