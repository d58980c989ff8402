// Reads, writes, copies, fills and maps. Whatever the object, each is about a box of its bytes.

#include <bit>

#include "memory.hpp"

namespace koine::icd {
namespace {

/// A box within a memory object.
struct Part {
  std::shared_ptr<Memory> memory;
  Triple size;
  Place place;

  /// For a command that writes all of the box.
  Bytes to_write_on(CommandQueue& queue) const {
    const bool is_whole = size[0] * size[1] * size[2] == memory->storage->size();
    return memory->bytes_on(queue, is_whole ? Use::replace : Use::write);
  }
};

Memory& memory_for(const Order& order, cl_mem handle) {
  Memory& memory = checked(handle);
  require(memory.context == order.queue.context, CL_INVALID_CONTEXT);
  return memory;
}

Memory& buffer_for(const Order& order, cl_mem handle) {
  Memory& buffer = memory_for(order, handle);
  require(buffer.type == CL_MEM_OBJECT_BUFFER, CL_INVALID_MEM_OBJECT);
  return buffer;
}

Memory& image_for(const Order& order, cl_mem handle) {
  Memory& image = memory_for(order, handle);
  require(image.image.has_value(), CL_INVALID_MEM_OBJECT);
  return image;
}

Part part_of(Memory& memory, const Triple& size, const Place& place) {
  require(end_of(size, place) <= memory.size, CL_INVALID_VALUE,
          "the transfer ends at byte {}, but the object has {}", end_of(size, place), memory.size);
  return {memory.shared_from_this(), size, place};
}

Part run_of(Memory& buffer, std::size_t offset, std::size_t size) {
  return part_of(buffer, {size, 1, 1}, {offset, size, size});
}

Place rectangle_at(const std::size_t* origin, const Triple& size, std::size_t row_pitch,
                   std::size_t slice_pitch) {
  const Place place = place_of(size, triple_at(origin), row_pitch, slice_pitch);
  require(place.slice_pitch % place.row_pitch == 0, CL_INVALID_VALUE);
  return place;
}

/// Some of an image's pixels, with layers as depth.
struct Pixels {
  Pixels(Memory& memory, const std::size_t* corner, const std::size_t* region)
      : origin{triple_at(corner)}, count{triple_at(region)} {
    const ImageLayout& layout = *memory.image;
    if (memory.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) {
      std::swap(origin[1], origin[2]);
      std::swap(count[1], count[2]);
    }
    const Triple whole{layout.info.width, layout.info.height, layout.info.depth};
    for (std::size_t d = 0; d < 3; ++d) {
      require(origin[d] < whole[d] && count[d] <= whole[d] - origin[d], CL_INVALID_VALUE);
    }
    const std::size_t pixel = layout.info.format.pixel_size();
    const Triple size{count[0] * pixel, count[1], count[2]};
    const Triple first{origin[0] * pixel, origin[1], origin[2]};
    part = part_of(memory, size, place_of(size, first, layout.row_pitch, layout.slice_pitch()));
    mapped = place_of(size, first, layout.row_pitch, layout.host_slice_pitch);
  }

  Triple origin;
  Triple count;
  Part part;
  Place mapped;  ///< Where they lie on the host's side.
};

bool has_slices(const Memory& image) {
  return image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY || image.type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
         image.type == CL_MEM_OBJECT_IMAGE3D;
}

void check_host_access(const Memory& memory, Use use) {
  const cl_mem_flags other = use == Use::read ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY;
  require(!memory.has(other | CL_MEM_HOST_NO_ACCESS), CL_INVALID_OPERATION,
          "the object's CL_MEM_HOST_ flag does not allow this");
}

/// `host` is read or written, as the memory is not.
CommandQueue::Work exchange_with(const Part& part, Use use, const void* host, const Place& place) {
  const std::span bytes{static_cast<std::byte*>(const_cast<void*>(host)), end_of(part.size, place)};
  return [=](CommandQueue& queue) {
    const Bytes buffer =
        use == Use::read ? part.memory->bytes_on(queue, use) : part.to_write_on(queue);
    const bool is_itself =
        part.memory->storage->is_in_place() &&
        part.memory->host_side() + part.place.offset == bytes.data() + place.offset &&
        part.place.row_pitch == place.row_pitch && part.place.slice_pitch == place.slice_pitch;
    if (is_itself) return;
    if (use == Use::read) {
      queue.koine().read_async(buffer, bytes, box_between(part.size, part.place, place));
    } else {
      queue.koine().write_async(buffer, bytes, box_between(part.size, place, part.place));
    }
  };
}

void enqueue_exchange(Order& order, cl_command_type type, cl_bool blocks, const Part& part, Use use,
                      const void* host, const Place& place) {
  require(host != nullptr && end_of(part.size, place) < UINT64_MAX, CL_INVALID_VALUE);
  check_host_access(*part.memory, use);
  order.is_blocking = blocks != CL_FALSE;
  order.queue.enqueue(order, type, exchange_with(part, use, host, place));
}

template <Use use>
using HostPointer = std::conditional_t<use == Use::read, void*, const void*>;

template <Use use>
void exchange_run(Order order, cl_mem buffer, cl_bool blocks, std::size_t offset, std::size_t size,
                  HostPointer<use> host) {
  enqueue_exchange(order, use == Use::read ? CL_COMMAND_READ_BUFFER : CL_COMMAND_WRITE_BUFFER,
                   blocks, run_of(buffer_for(order, buffer), offset, size), use, host,
                   {0, size, size});
}

template <Use use>
void exchange_rectangle(Order order, cl_mem handle, cl_bool blocks, const std::size_t* origin,
                        const std::size_t* host_origin, const std::size_t* region,
                        std::size_t row_pitch, std::size_t slice_pitch, std::size_t host_row_pitch,
                        std::size_t host_slice_pitch, HostPointer<use> host) {
  Memory& buffer = buffer_for(order, handle);
  const Triple size = triple_at(region);
  enqueue_exchange(
      order, use == Use::read ? CL_COMMAND_READ_BUFFER_RECT : CL_COMMAND_WRITE_BUFFER_RECT, blocks,
      part_of(buffer, size, rectangle_at(origin, size, row_pitch, slice_pitch)), use, host,
      rectangle_at(host_origin, size, host_row_pitch, host_slice_pitch));
}

template <Use use>
void exchange_pixels(Order order, cl_mem handle, cl_bool blocks, const std::size_t* origin,
                     const std::size_t* region, std::size_t row_pitch, std::size_t slice_pitch,
                     HostPointer<use> host) {
  Memory& image = image_for(order, handle);
  const Part part = Pixels{image, origin, region}.part;
  require(has_slices(image) || slice_pitch == 0, CL_INVALID_VALUE);
  enqueue_exchange(order, use == Use::read ? CL_COMMAND_READ_IMAGE : CL_COMMAND_WRITE_IMAGE, blocks,
                   part, use, host, place_of(part.size, {}, row_pitch, slice_pitch));
}

void enqueue_copy(const Order& order, cl_command_type type, const Part& source,
                  const Part& target) {
  const auto in_storage = [](const Part& part) {
    return Place{part.memory->offset + part.place.offset, part.place.row_pitch,
                 part.place.slice_pitch};
  };
  require(source.memory->storage != target.memory->storage ||
              !overlap(source.size, in_storage(source), in_storage(target)),
          CL_MEM_COPY_OVERLAP);
  order.queue.enqueue(order, type, [=](CommandQueue& queue) {
    queue.koine().copy(source.memory->bytes_on(queue, Use::read), target.to_write_on(queue),
                       box_between(source.size, source.place, target.place));
  });
}

void copy_run(Order order, cl_mem source, cl_mem target, std::size_t from, std::size_t to,
              std::size_t size) {
  Memory& one = buffer_for(order, source);
  Memory& other = buffer_for(order, target);
  enqueue_copy(order, CL_COMMAND_COPY_BUFFER, run_of(one, from, size), run_of(other, to, size));
}

void copy_rectangle(Order order, cl_mem source, cl_mem target, const std::size_t* from,
                    const std::size_t* to, const std::size_t* region, std::size_t source_row,
                    std::size_t source_slice, std::size_t target_row, std::size_t target_slice) {
  Memory& one = buffer_for(order, source);
  Memory& other = buffer_for(order, target);
  const Triple size = triple_at(region);
  const Place out = rectangle_at(from, size, source_row, source_slice);
  const Place in = rectangle_at(to, size, target_row, target_slice);
  require(source != target || out.row_pitch == in.row_pitch || out.slice_pitch == in.slice_pitch,
          CL_INVALID_VALUE);
  enqueue_copy(order, CL_COMMAND_COPY_BUFFER_RECT, part_of(one, size, out),
               part_of(other, size, in));
}

void copy_image(Order order, cl_mem source, cl_mem target, const std::size_t* from,
                const std::size_t* to, const std::size_t* region) {
  Memory& one = image_for(order, source);
  Memory& other = image_for(order, target);
  require(one.image->info.format == other.image->info.format, CL_IMAGE_FORMAT_MISMATCH);
  Part out = Pixels{one, from, region}.part;
  Part in = Pixels{other, to, region}.part;
  // The layers of a one-dimensional array are the other image's rows.
  if (out.size != in.size) {
    Part& layers = one.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? out : in;
    std::swap(layers.size[1], layers.size[2]);
    layers.place.slice_pitch = layers.place.row_pitch * layers.size[1];
  }
  enqueue_copy(order, CL_COMMAND_COPY_IMAGE, out, in);
}

/// The same pixels without gaps in a buffer.
Part packed_in(const Order& order, cl_mem handle, std::size_t offset, const Part& pixels) {
  Memory& buffer = buffer_for(order, handle);
  require(
      pixels.memory->type != CL_MEM_OBJECT_IMAGE1D_BUFFER || pixels.memory->parent.get() != &buffer,
      CL_INVALID_MEM_OBJECT);
  return part_of(buffer, pixels.size, place_of(pixels.size, {offset, 0, 0}, 0, 0));
}

void copy_image_to_buffer(Order order, cl_mem image, cl_mem buffer, const std::size_t* origin,
                          const std::size_t* region, std::size_t offset) {
  const Part pixels = Pixels{image_for(order, image), origin, region}.part;
  enqueue_copy(order, CL_COMMAND_COPY_IMAGE_TO_BUFFER, pixels,
               packed_in(order, buffer, offset, pixels));
}

void copy_buffer_to_image(Order order, cl_mem buffer, cl_mem image, std::size_t offset,
                          const std::size_t* origin, const std::size_t* region) {
  const Part pixels = Pixels{image_for(order, image), origin, region}.part;
  enqueue_copy(order, CL_COMMAND_COPY_BUFFER_TO_IMAGE, packed_in(order, buffer, offset, pixels),
               pixels);
}

void fill_buffer(Order order, cl_mem buffer, const void* pattern, std::size_t pattern_size,
                 std::size_t offset, std::size_t size) {
  const Part part = run_of(buffer_for(order, buffer), offset, size);
  order.queue.enqueue(
      order, CL_COMMAND_FILL_BUFFER,
      [=, bytes = checked_pattern(pattern, pattern_size, offset | size)](CommandQueue& queue) {
        queue.koine().fill(part.to_write_on(queue).slice(offset, size), bytes);
      });
}

template <class Colour>
CommandQueue::Work fill_with(const Pixels& pixels, const void* given) {
  Colour colour{};
  const bool is_depth = pixels.part.memory->image->info.format.order == ImageFormat::Order::depth;
  std::memcpy(static_cast<void*>(&colour), given, is_depth ? sizeof(float) : sizeof colour);
  return [=](CommandQueue& queue) {
    const auto& [x, y, z] = pixels.origin;
    const auto& [width, height, depth] = pixels.count;
    queue.koine().fill(pixels.part.memory->image_on(queue, Use::write), colour,
                       {x, y, z, width, height, depth});
  };
}

void fill_image(Order order, cl_mem handle, const void* colour, const std::size_t* origin,
                const std::size_t* region) {
  using enum ImageFormat::Channel;
  Memory& image = image_for(order, handle);
  const Pixels pixels{image, origin, region};
  require(colour != nullptr, CL_INVALID_VALUE);
  const auto channel = image.image->info.format.channel;
  order.queue.enqueue(order, CL_COMMAND_FILL_IMAGE,
                      channel < int8 || channel > uint32 ? fill_with<float4>(pixels, colour)
                      : channel < uint8                  ? fill_with<int4>(pixels, colour)
                                                         : fill_with<uint4>(pixels, colour));
}

void* enqueue_map(Order& order, cl_command_type type, cl_bool blocks, cl_map_flags flags,
                  const Part& part, const Place& mapped) {
  check_map_flags(flags);
  Memory& memory = *part.memory;
  // With no flag at all, drivers let the program do both.
  const bool writes = flags != CL_MAP_READ;
  if ((flags & CL_MAP_READ) != 0) check_host_access(memory, Use::read);
  if (flags > CL_MAP_READ) check_host_access(memory, Use::write);
  std::byte* host = memory.host_side();
  order.is_blocking = blocks != CL_FALSE;
  order.queue.enqueue(order, type,
                      flags == CL_MAP_WRITE_INVALIDATE_REGION
                          ? [](CommandQueue&) {}
                          : exchange_with(part, Use::read, host, mapped));
  memory.add_mapping(
      host + mapped.offset,
      writes ? Memory::WriteBack{box_between(part.size, mapped, part.place)} : std::nullopt);
  return host + mapped.offset;
}

void* map_buffer(Order order, cl_mem buffer, cl_bool blocks, cl_map_flags flags, std::size_t offset,
                 std::size_t size) {
  const Part part = run_of(buffer_for(order, buffer), offset, size);
  require(size > 0, CL_INVALID_VALUE);
  return enqueue_map(order, CL_COMMAND_MAP_BUFFER, blocks, flags, part, part.place);
}

void* map_image(Order order, cl_mem handle, cl_bool blocks, cl_map_flags flags,
                const std::size_t* origin, const std::size_t* region, std::size_t* row_pitch,
                std::size_t* slice_pitch) {
  Memory& image = image_for(order, handle);
  const Pixels pixels{image, origin, region};
  require(row_pitch != nullptr && (slice_pitch != nullptr || !has_slices(image)), CL_INVALID_VALUE);
  *row_pitch = pixels.mapped.row_pitch;
  if (slice_pitch != nullptr)
    *slice_pitch = has_slices(image) ? std::size_t{pixels.mapped.slice_pitch} : 0;
  return enqueue_map(order, CL_COMMAND_MAP_IMAGE, blocks, flags, pixels.part, pixels.mapped);
}

void unmap(Order order, cl_mem handle, void* pointer) {
  Memory& memory = memory_for(order, handle);
  require(!memory.pipe, CL_INVALID_MEM_OBJECT);
  const Memory::WriteBack box = memory.take_mapping(pointer);
  order.queue.enqueue(
      order, CL_COMMAND_UNMAP_MEM_OBJECT,
      !box ? [](CommandQueue&) {}
           : exchange_with(
                 {memory.shared_from_this(), {box->width, box->height, box->depth}, box->target},
                 Use::write, memory.host_side(), box->source));
}

void migrate(Order order, cl_uint count, const cl_mem* list, cl_mem_migration_flags flags) {
  require(count > 0 && list != nullptr, CL_INVALID_VALUE);
  check_migration_flags(flags);
  std::vector<std::shared_ptr<Memory>> objects;
  for (cl_mem handle : std::span{list, count}) {
    objects.push_back(memory_for(order, handle).shared_from_this());
  }
  // No command is quicker for memory's being on the host, so that request moves nothing.
  if ((flags & CL_MIGRATE_MEM_OBJECT_HOST) != 0) objects.clear();
  order.queue.enqueue(order, CL_COMMAND_MIGRATE_MEM_OBJECTS, [objects](CommandQueue& queue) {
    for (const auto& memory : objects) memory->argument_on(queue, Use::read);
  });
}

}  // namespace

std::vector<std::byte> checked_pattern(const void* pattern, std::size_t size,
                                       std::size_t multiples) {
  require(pattern != nullptr && std::has_single_bit(size) && size <= 128 && multiples % size == 0,
          CL_INVALID_VALUE);
  const auto* bytes = static_cast<const std::byte*>(pattern);
  return {bytes, bytes + size};
}

void check_map_flags(cl_map_flags flags) {
  require(flags == CL_MAP_WRITE_INVALIDATE_REGION || flags <= (CL_MAP_READ | CL_MAP_WRITE),
          CL_INVALID_VALUE);
}

void check_migration_flags(cl_mem_migration_flags flags) {
  require(flags <= (CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED),
          CL_INVALID_VALUE);
}

void add_transfer_entries(cl_icd_dispatch& table) {
  table.clEnqueueReadBuffer = entry<exchange_run<Use::read>>;
  table.clEnqueueWriteBuffer = entry<exchange_run<Use::write>>;
  table.clEnqueueReadBufferRect = entry<exchange_rectangle<Use::read>>;
  table.clEnqueueWriteBufferRect = entry<exchange_rectangle<Use::write>>;
  table.clEnqueueReadImage = entry<exchange_pixels<Use::read>>;
  table.clEnqueueWriteImage = entry<exchange_pixels<Use::write>>;
  table.clEnqueueCopyBuffer = entry<copy_run>;
  table.clEnqueueCopyBufferRect = entry<copy_rectangle>;
  table.clEnqueueCopyImage = entry<copy_image>;
  table.clEnqueueCopyImageToBuffer = entry<copy_image_to_buffer>;
  table.clEnqueueCopyBufferToImage = entry<copy_buffer_to_image>;
  table.clEnqueueFillBuffer = entry<fill_buffer>;
  table.clEnqueueFillImage = entry<fill_image>;
  table.clEnqueueMapBuffer = entry<map_buffer>;
  table.clEnqueueMapImage = entry<map_image>;
  table.clEnqueueUnmapMemObject = entry<unmap>;
  table.clEnqueueMigrateMemObjects = entry<migrate>;
}

}  // namespace koine::icd
