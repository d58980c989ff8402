// Shared virtual memory. One device of a context allocates it, and the others reach it as they can.

#include "svm.hpp"

#include <bit>

namespace koine::icd {
namespace {

/// A GPU if there is one, since a CPU can reach its memory and not the other way round.
const Device& svm_device(const Context& context) {
  const Device* owner = nullptr;
  for (std::size_t i = 0; i < context.devices().size(); ++i) {
    const Device& device = context.device(i);
    if (device.info().sharing != Sharing::none &&
        (owner == nullptr ||
         (owner->type() == CL_DEVICE_TYPE_CPU && device.type() != CL_DEVICE_TYPE_CPU)))
      owner = &device;
  }
  require(owner != nullptr, CL_INVALID_OPERATION);
  return *owner;
}

/// For a device that does not share the owner's driver. A CPU uses the memory where it lies. A GPU
/// gets a copy of each allocation that it is given, for the length of the launch.
void launch_on_stand_ins(CommandQueue& queue, const koine::Kernel& kernel, const Range& range,
                         const Kernel::Arguments& arguments) {
  const bool is_in_place = queue.device().type() == CL_DEVICE_TYPE_CPU;
  if (!is_in_place && arguments.follows_pointers) {
    throw Error{Error::Code::unsupported,
                queue.device().info().name +
                    " cannot follow pointers into the SVM of another driver. Leave that driver's "
                    "device out of the context, as `koine exec --backend` does."};
  }
  struct StandIn {
    std::span<std::byte> original;
    Bytes bytes;
    bool is_written = false;
  };
  std::map<const std::byte*, StandIn> stand_ins;
  std::vector<Argument> values = arguments.values;
  for (const auto& [index, pointer] : arguments.shared) {
    const auto& [address, allocation] = pointer;
    auto& [original, bytes, is_written] = stand_ins[allocation.data()];
    if (bytes.empty()) {
      original = {const_cast<std::byte*>(allocation.data()), allocation.size()};
      bytes = is_in_place ? Bytes::over(queue.device().koine, original)
                          : Bytes{queue.koine(), original.size()};
      if (!is_in_place) queue.koine().write_async(bytes, allocation);
    }
    const auto offset = static_cast<std::size_t>(address - allocation.data());
    values[index] = bytes.slice(offset, allocation.size() - offset);
    is_written |= kernel.signature().parameters[index].is_written;
  }
  queue.koine().launch(kernel, range, values);
  for (const auto& [start, stand_in] : stand_ins) {
    if (stand_in.is_written && !is_in_place)
      queue.koine().read_async(stand_in.bytes, stand_in.original);
  }
}

void* allocate_svm(cl_context handle, cl_svm_mem_flags flags, std::size_t size, cl_uint alignment) {
  Context& context = checked(handle);
  const Device& device = svm_device(context);
  constexpr cl_svm_mem_flags access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
  const cl_svm_mem_flags grain = flags & ~access;
  const Sharing sharing = device.info().sharing;
  require(std::popcount(flags & access) <= 1 &&
              (grain == 0 || (grain == CL_MEM_SVM_FINE_GRAIN_BUFFER && sharing >= Sharing::fine) ||
               (grain == (CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS) &&
                sharing >= Sharing::atomics)),
          CL_INVALID_VALUE);
  require(size > 0 && size <= device.max_buffer_size() && std::popcount(alignment) <= 1,
          CL_INVALID_VALUE);

  struct alignas(limits::alignment) Block {};
  const std::size_t boundary = std::max<std::size_t>(alignment, sizeof(Block));
  const std::size_t count = (size + boundary - 1) / sizeof(Block);
  SharedAllocator<Block> allocator{device.koine};
  const std::shared_ptr<Block> blocks{
      allocator.allocate(count), [=](Block* first) mutable { allocator.deallocate(first, count); }};
  void* start = blocks.get();
  std::size_t room = count * sizeof(Block);
  auto* aligned = static_cast<std::byte*>(std::align(boundary, size, start, room));
  const std::lock_guard lock{context.svm_mutex};
  context.svm[aligned] = {size, {blocks, aligned}};
  return aligned;
}

void free_svm(Context& context, const void* pointer) {
  std::unique_lock lock{context.svm_mutex};
  const auto freed = context.svm.extract(static_cast<const std::byte*>(pointer));
  lock.unlock();
}

void check_sharing(const Order& order) {
  require(order.queue.device().info().sharing != Sharing::none, CL_INVALID_OPERATION);
}

void enqueue_on_host(const Order& order, cl_command_type type,
                     const std::function<void()>& action) {
  order.queue.enqueue(order, type, [action](CommandQueue& queue) { queue.koine().call(action); });
}

void enqueue_svm_free(Order order, cl_uint count, void** list,
                      void (*function)(cl_command_queue, cl_uint, void**, void*), void* user_data) {
  check_sharing(order);
  require((count == 0) == (list == nullptr), CL_INVALID_VALUE);
  // The queue outlives its work, and keeps its context.
  enqueue_on_host(
      order, CL_COMMAND_SVM_FREE,
      [=, queue = &order.queue, pointers = std::vector<void*>(list, list + count)]() mutable {
        if (function != nullptr) return function(queue, count, pointers.data(), user_data);
        for (const void* pointer : pointers) free_svm(*queue->context, pointer);
      });
}

void copy_svm(Order order, cl_bool blocks, void* target, const void* source, std::size_t size) {
  check_sharing(order);
  require(target != nullptr && source != nullptr, CL_INVALID_VALUE);
  const auto to = reinterpret_cast<std::uintptr_t>(target);
  const auto from = reinterpret_cast<std::uintptr_t>(source);
  require(std::max(to, from) - std::min(to, from) >= size, CL_MEM_COPY_OVERLAP);
  order.is_blocking = blocks != CL_FALSE;
  enqueue_on_host(order, CL_COMMAND_SVM_MEMCPY, [=] { std::memcpy(target, source, size); });
}

void fill_svm(Order order, void* target, const void* pattern, std::size_t pattern_size,
              std::size_t size) {
  check_sharing(order);
  require(target != nullptr, CL_INVALID_VALUE);
  const auto bytes =
      checked_pattern(pattern, pattern_size, reinterpret_cast<std::uintptr_t>(target) | size);
  enqueue_on_host(order, CL_COMMAND_SVM_MEMFILL, [=, first = static_cast<std::byte*>(target)] {
    std::memcpy(first, bytes.data(), std::min(bytes.size(), size));
    for (std::size_t done = bytes.size(); done < size; done *= 2) {
      std::memcpy(first + done, first, std::min(done, size - done));
    }
  });
}

/// Koine gives shared memory back to the host whenever its kernels have been waited for.
void map_svm(Order order, cl_bool blocks, cl_map_flags flags, void* pointer, std::size_t size) {
  check_sharing(order);
  check_map_flags(flags);
  require(pointer != nullptr && size > 0, CL_INVALID_VALUE);
  order.is_blocking = blocks != CL_FALSE;
  order.queue.enqueue(order, CL_COMMAND_SVM_MAP, [](CommandQueue&) {});
}

void unmap_svm(Order order, void* pointer) {
  check_sharing(order);
  require(pointer != nullptr, CL_INVALID_VALUE);
  order.queue.enqueue(order, CL_COMMAND_SVM_UNMAP, [](CommandQueue&) {});
}

void migrate_svm(Order order, cl_uint count, const void** pointers, const std::size_t* sizes,
                 cl_mem_migration_flags flags) {
  check_sharing(order);
  check_migration_flags(flags);
  require(count > 0 && pointers != nullptr, CL_INVALID_VALUE);
  Context& context = *order.queue.context;
  std::vector<std::span<const std::byte>> ranges;
  for (cl_uint i = 0; i < count; ++i) {
    const auto* first = static_cast<const std::byte*>(pointers[i]);
    const std::span whole = context.svm_around(first);
    const std::size_t size = sizes != nullptr ? sizes[i] : 0;
    require(!whole.empty() && size <= whole.size() - (first - whole.data()), CL_INVALID_VALUE);
    ranges.push_back(size != 0 ? std::span{first, size} : whole);
  }
  if (&svm_device(context) != &order.queue.device()) ranges.clear();
  const auto where = (flags & CL_MIGRATE_MEM_OBJECT_HOST) != 0 ? Location::host : Location::device;
  order.queue.enqueue(order, CL_COMMAND_SVM_MIGRATE_MEM, [=](CommandQueue& queue) {
    for (const auto& range : ranges) queue.koine().prefetch(range, where);
  });
}

}  // namespace

void launch_with_svm(CommandQueue& queue, const koine::Kernel& kernel, const Range& range,
                     const Kernel::Arguments& arguments) {
  const Device& owner = svm_device(*queue.context);
  if (&owner == &queue.device()) return queue.koine().launch(kernel, range, arguments.values);
  const DeviceInfo& info = queue.device().info();
  if (!info.reaches_peers || info.backend != owner.info().backend)
    return launch_on_stand_ins(queue, kernel, range, arguments);
  std::vector<Argument> values = arguments.values;
  for (const auto& [index, pointer] : arguments.shared)
    values[index] = Argument::from_peer(values[index]);
  queue.koine().launch(kernel, range, values);
}

void add_svm_entries(cl_icd_dispatch& table) {
  table.clSVMAlloc = [](cl_context context, cl_svm_mem_flags flags, std::size_t size,
                        cl_uint alignment) {
    return entry<allocate_svm>(context, flags, size, alignment, nullptr);
  };
  table.clSVMFree = [](cl_context context, void* pointer) {
    status_of([&] { free_svm(checked(context), pointer); });
  };
  table.clEnqueueSVMFree = entry<enqueue_svm_free>;
  table.clEnqueueSVMMemcpy = entry<copy_svm>;
  table.clEnqueueSVMMemFill = entry<fill_svm>;
  table.clEnqueueSVMMap = entry<map_svm>;
  table.clEnqueueSVMUnmap = entry<unmap_svm>;
  table.clEnqueueSVMMigrateMem = entry<migrate_svm>;
}

}  // namespace koine::icd
