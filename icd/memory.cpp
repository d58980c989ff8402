// Buffers and pipes, and what all memory objects have in common.

#include "memory.hpp"

#include <bit>

namespace koine::icd {
namespace {

constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags host_access =
    CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags host_pointer =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

cl_mem create_buffer_with_properties(cl_context handle, const cl_mem_properties* list,
                                     cl_mem_flags flags, std::size_t size, void* pointer) {
  Context& context = checked(handle);
  const auto buffer = Memory::make(context, CL_MEM_OBJECT_BUFFER, flags, size);
  buffer->properties = {list, {}, CL_INVALID_PROPERTY};
  check_flags(flags);
  require(size > 0 && size <= context.max_buffer_size(), CL_INVALID_BUFFER_SIZE,
          "a buffer has from 1 to {} bytes, not {}", context.max_buffer_size(), size);
  check_host_pointer(flags, pointer);
  auto* bytes = static_cast<std::byte*>(pointer);
  const bool is_own = buffer->has(CL_MEM_USE_HOST_PTR);
  if (is_own) {
    const std::span shared = context.svm_around(bytes);
    require(shared.empty() || size <= shared.size() - (bytes - shared.data()),
            CL_INVALID_BUFFER_SIZE);
  }
  buffer->storage = std::make_shared<Storage>(context, size, is_own ? bytes : nullptr,
                                              buffer->has(CL_MEM_ALLOC_HOST_PTR));
  if (bytes != nullptr && !(is_own && buffer->storage->share_with_device())) {
    buffer->storage->initialize({bytes, size}, {.width = size});
  }
  return buffer->retain();
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t size, void* pointer) {
  return create_buffer_with_properties(context, nullptr, flags, size, pointer);
}

cl_mem create_sub_buffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type,
                         const void* description) {
  Memory& whole = checked(handle);
  require(whole.type == CL_MEM_OBJECT_BUFFER && !whole.parent, CL_INVALID_MEM_OBJECT);
  flags = inherited_flags(flags, whole);
  require(type == CL_BUFFER_CREATE_TYPE_REGION && description != nullptr, CL_INVALID_VALUE);
  const auto [origin, size] = *static_cast<const cl_buffer_region*>(description);
  require(origin <= whole.size && size <= whole.size - origin, CL_INVALID_VALUE);
  require(size > 0, CL_INVALID_BUFFER_SIZE);
  require(origin % limits::alignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET);
  const auto part = Memory::make(*whole.context, CL_MEM_OBJECT_BUFFER, flags, size);
  part->view(whole, origin);
  return part->retain();
}

cl_mem create_pipe(cl_context handle, cl_mem_flags flags, cl_uint packet_size, cl_uint capacity,
                   const cl_pipe_properties* list) {
  Context& context = checked(handle);
  constexpr cl_mem_flags usual = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
  require((flags & ~usual) == 0 && list == nullptr, CL_INVALID_VALUE);
  require(packet_size > 0 && packet_size <= limits::packet_size && capacity > 0,
          CL_INVALID_PIPE_SIZE);
  const std::size_t size = std::size_t{packet_size} * capacity;
  require(size < context.max_buffer_size() && capacity <= INT32_MAX,
          CL_MEM_OBJECT_ALLOCATION_FAILURE);
  const auto pipe = Memory::make(context, CL_MEM_OBJECT_PIPE, flags != 0 ? flags : usual, size);
  pipe->pipe = {packet_size, capacity};
  return pipe->retain();
}

void get_pipe_info(Reply reply, cl_mem handle, cl_pipe_info name) {
  const auto& pipe = checked(handle).pipe;
  require(pipe.has_value(), CL_INVALID_MEM_OBJECT);
  switch (name) {
    case CL_PIPE_PACKET_SIZE: return reply.value<cl_uint>(pipe->packet_size);
    case CL_PIPE_MAX_PACKETS: return reply.value<cl_uint>(pipe->capacity);
    case CL_PIPE_PROPERTIES: return reply.nothing();
    default: throw Refusal{CL_INVALID_VALUE};
  }
}

void get_memory_info(Reply reply, cl_mem handle, cl_mem_info name) {
  Memory& memory = checked(handle);
  const bool is_buffer = memory.type == CL_MEM_OBJECT_BUFFER;
  void* pointer = memory.has(CL_MEM_USE_HOST_PTR) ? memory.host_side() : nullptr;
  switch (name) {
    case CL_MEM_TYPE: return reply.value<cl_mem_object_type>(memory.type);
    case CL_MEM_FLAGS: return reply.value<cl_mem_flags>(memory.flags);
    case CL_MEM_SIZE: return reply.value<std::size_t>(memory.size);
    case CL_MEM_HOST_PTR: return reply.value<void*>(pointer);
    case CL_MEM_MAP_COUNT: return reply.value<cl_uint>(memory.mapping_count());
    case CL_MEM_REFERENCE_COUNT: return reply.value<cl_uint>(memory.reference_count());
    case CL_MEM_CONTEXT: return reply.value<cl_context>(memory.context.get());
    case CL_MEM_ASSOCIATED_MEMOBJECT: return reply.value<cl_mem>(memory.parent.get());
    case CL_MEM_OFFSET: return reply.value<std::size_t>(is_buffer ? memory.offset : 0);
    case CL_MEM_USES_SVM_POINTER:
      return reply.value<cl_bool>(is_buffer && !memory.context->svm_around(pointer).empty());
    case CL_MEM_PROPERTIES: return reply.list(memory.properties.words());
    default: throw Refusal{CL_INVALID_VALUE};
  }
}

void set_memory_callback(cl_mem memory, void (*function)(cl_mem, void*), void* user_data) {
  checked(memory).farewells->add(function, memory, user_data);
}

}  // namespace

Memory::~Memory() {
  // Koine keeps device memory for the work in flight, but knows nothing of the host's.
  if (farewells->empty() && !(storage && storage->has_host_side())) return;
  struct Remains {
    std::shared_ptr<Context> context;
    std::shared_ptr<Memory> parent;
    std::shared_ptr<Farewells> farewells;
    std::shared_ptr<Storage> storage;
  };
  status_of([this] {
    context->keep_for_queues(
        std::make_shared<Remains>(Remains{context, parent, farewells, storage}));
  });
}

void Memory::view(Memory& whole, std::size_t start) {
  parent = whole.shared_from_this();
  storage = whole.storage;
  offset = whole.offset + start;
}

Argument Memory::argument_on(CommandQueue& queue, Use use) {
  if (has_fixed_argument_) return fixed_argument_;
  Argument argument = pipe    ? Argument{pipe_on(queue)}
                      : image ? Argument{image_on(queue, use)}
                              : Argument{bytes_on(queue, use)};
  const std::lock_guard lock{mutex_};
  if (context->devices().size() == 1 && !has_fixed_argument_ && (pipe || storage->is_ready())) {
    fixed_argument_ = argument;
    has_fixed_argument_ = true;
  }
  return argument;
}

Pipe<std::byte> Memory::pipe_on(CommandQueue& queue) {
  const std::lock_guard lock{mutex_};
  if (pipe_device_ != &queue.device()) {
    const Pipe<std::byte> fresh{queue.koine(), pipe->capacity, pipe->packet_size};
    if (packets_) queue.koine().write(fresh, pipe_device_->service_queue().read(*packets_));
    packets_ = fresh;
    pipe_device_ = &queue.device();
  }
  return *packets_;
}

void Memory::add_mapping(const void* pointer, const WriteBack& write_back) {
  const std::lock_guard lock{mutex_};
  mappings_.emplace(pointer, write_back);
}

Memory::WriteBack Memory::take_mapping(const void* pointer) {
  const std::lock_guard lock{mutex_};
  const auto mapping = mappings_.extract(pointer);
  require(!mapping.empty(), CL_INVALID_VALUE);
  return mapping.mapped();
}

cl_uint Memory::mapping_count() {
  const std::lock_guard lock{mutex_};
  return static_cast<cl_uint>(mappings_.size());
}

void check_flags(cl_mem_flags flags) {
  require((flags & ~(kernel_access | host_access | host_pointer)) == 0 &&
              std::popcount(flags & kernel_access) <= 1 &&
              std::popcount(flags & host_access) <= 1 &&
              ((flags & CL_MEM_USE_HOST_PTR) == 0 || (flags & host_pointer) == CL_MEM_USE_HOST_PTR),
          CL_INVALID_VALUE);
}

void check_host_pointer(cl_mem_flags flags, const void* pointer) {
  require(((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0) == (pointer != nullptr),
          CL_INVALID_HOST_PTR);
}

cl_mem_flags inherited_flags(cl_mem_flags flags, const Memory& whole) {
  check_flags(flags);
  require((flags & host_pointer) == 0, CL_INVALID_VALUE);
  if ((flags & kernel_access) == 0) flags |= whole.flags & kernel_access;
  if ((flags & host_access) == 0) flags |= whole.flags & host_access;
  const auto keeps = [&](cl_mem_flags limits) { return (whole.flags & limits & ~flags) == 0; };
  require(keeps(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY) &&
              (keeps(host_access) || (flags & CL_MEM_HOST_NO_ACCESS) != 0),
          CL_INVALID_VALUE);
  return flags | (whole.flags & host_pointer);
}

void add_memory_entries(cl_icd_dispatch& table) {
  table.clCreateBuffer = entry<create_buffer>;
  table.clCreateBufferWithProperties = entry<create_buffer_with_properties>;
  table.clCreateSubBuffer = entry<create_sub_buffer>;
  table.clCreatePipe = entry<create_pipe>;
  table.clGetPipeInfo = entry<get_pipe_info>;
  table.clGetMemObjectInfo = entry<get_memory_info>;
  table.clSetMemObjectDestructorCallback = entry<set_memory_callback>;
  table.clRetainMemObject = entry<retain_object<_cl_mem>>;
  table.clReleaseMemObject = entry<release_object<_cl_mem>>;
}

}  // namespace koine::icd
