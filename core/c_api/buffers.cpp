#include "c_api/boundary.hpp"

using namespace koine::c_api;

koine_status koine_buffer_create(koine_queue* queue, koine_type type, uint32_t width,
                                 uint64_t count, const void* contents, koine_buffer** buffer) {
  return create(buffer, [&]() -> koine_buffer {
    const koine::Queue& on = required(queue, "queue").queue;
    const koine::ElementType elements = element_type_of(type, width);
    const std::uint64_t size = size_of(elements, count);
    if (contents == nullptr) return {{on, koine::Size{size}}, elements};
    return {{on, bytes_at(contents, size, "contents")}, elements};
  });
}

koine_status koine_buffer_view(const koine_buffer* buffer, uint64_t offset, koine_type type,
                               uint32_t width, uint64_t count, koine_buffer** view) {
  return create(view, [&]() -> koine_buffer {
    const koine::ElementType elements = element_type_of(type, width);
    return {required(buffer, "buffer").bytes.slice(offset, size_of(elements, count)), elements};
  });
}

void koine_buffer_release(koine_buffer* buffer) { delete buffer; }

uint64_t koine_buffer_size(const koine_buffer* buffer) {
  return buffer != nullptr ? buffer->bytes.size() : 0;
}

koine_status koine_queue_read(koine_queue* queue, const koine_buffer* source, uint64_t offset,
                              uint64_t size, void* target) {
  return guarded([&] {
    required(queue, "queue")
        .queue.read(required(source, "source").bytes.slice(offset, size),
                    bytes_at(target, size, "target"));
  });
}

koine_status koine_queue_write(koine_queue* queue, koine_buffer* target, uint64_t offset,
                               uint64_t size, const void* source) {
  return guarded([&] {
    required(queue, "queue")
        .queue.write(required(target, "target").bytes.slice(offset, size),
                     bytes_at(source, size, "source"));
  });
}

koine_status koine_queue_read_async(koine_queue* queue, const koine_buffer* source, uint64_t offset,
                                    uint64_t size, void* target) {
  return guarded([&] {
    required(queue, "queue")
        .queue.read_async(required(source, "source").bytes.slice(offset, size),
                          bytes_at(target, size, "target"));
  });
}

koine_status koine_queue_write_async(koine_queue* queue, koine_buffer* target, uint64_t offset,
                                     uint64_t size, const void* source) {
  return guarded([&] {
    required(queue, "queue")
        .queue.write_async(required(target, "target").bytes.slice(offset, size),
                           bytes_at(source, size, "source"));
  });
}

koine_status koine_queue_copy(koine_queue* queue, const koine_buffer* source,
                              koine_buffer* target) {
  return guarded([&] {
    required(queue, "queue")
        .queue.copy(required(source, "source").bytes, required(target, "target").bytes);
  });
}

koine_status koine_queue_fill(koine_queue* queue, koine_buffer* target, const void* pattern,
                              size_t pattern_size) {
  return guarded([&] {
    required(queue, "queue")
        .queue.fill(required(target, "target").bytes, bytes_at(pattern, pattern_size, "pattern"));
  });
}
