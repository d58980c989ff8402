// Setting a kernel's arguments, and launching it.

#include "kernel.hpp"
#include "sampler.hpp"
#include "svm.hpp"

namespace koine::icd {
namespace {

struct Given {
  Argument value;
  Kernel::Setting setting{.is_set = true};
};

void set(Kernel& kernel, cl_uint index, Given given) {
  kernel.arguments.values[index] = std::move(given.value);
  kernel.arguments.shared.erase(index);
  kernel.settings[index] = std::move(given.setting);
}

bool takes_buffer(const Parameter& parameter) {
  return parameter.kind == Parameter::Kind::global_pointer ||
         parameter.kind == Parameter::Kind::constant_pointer;
}

/// No value counts as a null handle, and so gets the error of the handle's type.
template <class Tag>
Tag* handle_at(const void* value, std::size_t size) {
  require(size == sizeof(void*), CL_INVALID_ARG_SIZE, "it takes a handle, not a value of {} bytes",
          size);
  Tag* handle = nullptr;
  if (value != nullptr) std::memcpy(static_cast<void*>(&handle), value, size);
  return handle;
}

bool is_of_kind(const Memory& memory, const Parameter& parameter) {
  if (takes_buffer(parameter)) return memory.type == CL_MEM_OBJECT_BUFFER;
  if (parameter.kind == Parameter::Kind::pipe) return memory.pipe.has_value();
  return memory.image && memory.image->info.kind == parameter.image_kind;
}

bool allows_access(const Memory& memory, const Parameter& parameter) {
  if (parameter.kind != Parameter::Kind::image) return true;
  return (parameter.is_written || !memory.has(CL_MEM_WRITE_ONLY)) &&
         (parameter.is_read || !memory.has(CL_MEM_READ_ONLY));
}

Given given_for(const Parameter& parameter, const std::shared_ptr<Context>& context,
                std::size_t size, const void* value) {
  switch (parameter.kind) {
    case Parameter::Kind::value:
      require(size == parameter.type.size, CL_INVALID_ARG_SIZE, "{} has {} bytes, not {}",
              parameter.type.name, parameter.type.size, size);
      require(value != nullptr, CL_INVALID_ARG_VALUE);
      return {Argument::from_bytes({static_cast<const std::byte*>(value), size})};
    case Parameter::Kind::local_pointer:
      require(value == nullptr, CL_INVALID_ARG_VALUE, "local memory takes a size and no value");
      require(size > 0, CL_INVALID_ARG_SIZE);
      return {Local<std::byte>{size}, {.is_set = true, .local_size = size}};
    case Parameter::Kind::sampler: {
      const Sampler& sampler = checked(handle_at<_cl_sampler>(value, size));
      require(sampler.context == context, CL_INVALID_SAMPLER);
      return {sampler.koine()};
    }
    case Parameter::Kind::queue: {
      const auto& queue =
          checked(handle_at<_cl_command_queue>(value, size), CL_INVALID_DEVICE_QUEUE);
      require(queue.has(CL_QUEUE_ON_DEVICE) && queue.context == context, CL_INVALID_DEVICE_QUEUE);
      return {DeviceQueue{}};
    }
    default: break;
  }
  cl_mem handle = handle_at<_cl_mem>(value, size);
  if (takes_buffer(parameter) && handle == nullptr) return {};
  Memory& memory = checked(handle);
  require(memory.context == context && is_of_kind(memory, parameter), CL_INVALID_MEM_OBJECT);
  require(allows_access(memory, parameter), CL_INVALID_ARG_VALUE,
          "the image's flags do not allow the kernel's access");
  return {{}, {.is_set = true, .memory = memory.weak_from_this()}};
}

void set_argument(cl_kernel handle, cl_uint index, std::size_t size, const void* value) {
  Kernel& kernel = checked(handle);
  const Signature& signature = kernel.signature;
  require(index < kernel.settings.size(), CL_INVALID_ARG_INDEX,
          "'{}' has {} parameters, so no argument {}", signature.name, kernel.settings.size(),
          index);
  const Parameter& parameter = signature.parameters[index];
  try {
    set(kernel, index, given_for(parameter, kernel.program->context, size, value));
  } catch (Refusal& refusal) {
    const std::string cause = refusal.reason.value_or("");
    refusal.reason = formatted(
        "argument {} of '{}', '{} {}': {}", index, signature.name, parameter.spelling,
        parameter.name,
        cause.empty() ? "the value is null, released, or of another kind or context" : cause);
    throw;
  }
}

void set_svm_argument(cl_kernel handle, cl_uint index, const void* pointer) {
  Kernel& kernel = checked(handle);
  require(index < kernel.settings.size(), CL_INVALID_ARG_INDEX);
  require(takes_buffer(kernel.signature.parameters[index]), CL_INVALID_ARG_VALUE);
  const auto* first = static_cast<const std::byte*>(pointer);
  const std::span whole = kernel.program->context->svm_around(first);
  // A kernel may well step back from a pointer into the middle, so only a start gets bounds.
  set(kernel, index, {first == whole.data() ? Argument::from_shared(whole) : Argument{first}});
  if (!whole.empty()) kernel.arguments.shared[index] = {first, whole};
}

/// Koine lends a launch all shared memory, so it needs no list.
void set_execution_info(cl_kernel handle, cl_kernel_exec_info name, std::size_t size,
                        const void* value) {
  Kernel& kernel = checked(handle);
  if (name == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
    require((value != nullptr || size == 0) && size % sizeof(void*) == 0, CL_INVALID_VALUE);
    kernel.arguments.follows_pointers = size != 0;
    return;
  }
  require(name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && size == sizeof(cl_bool) &&
              value != nullptr,
          CL_INVALID_VALUE);
  require(*static_cast<const cl_bool*>(value) == CL_FALSE, CL_INVALID_OPERATION);
}

/// Checked now, since the launch may be held back.
Range range_for(const koine::Kernel& kernel, cl_uint dimensions, const std::size_t* offset,
                const std::size_t* global, const std::size_t* local) {
  require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION);
  if (global == nullptr) return Range{0};
  Range range{std::span{global, dimensions}};
  if (offset != nullptr) range = range.offset(std::span{offset, dimensions});
  const bool is_empty = std::ranges::count(range.global_size(), 0U) > 0;
  if (local != nullptr && !is_empty) range = range.local(std::span{local, dimensions});
  kernel.check(range);

  // Unlike Koine, OpenCL may refuse a last group that is short.
  const Signature& signature = kernel.signature();
  for (std::size_t d = 0; d < 3 && signature.needs_uniform_groups && !is_empty; ++d) {
    const auto& required = signature.required_group_size;
    const std::uint64_t size = required ? (*required)[d] : range.local_size()[d];
    require(size == 0 || range.global_size()[d] % size == 0, CL_INVALID_WORK_GROUP_SIZE,
            "'{}' has a global size of {} and a local size of {} in dimension {}, but its groups "
            "must all be whole. Round the global size up, or build with -cl-std=CL3.0.",
            signature.name, range.global_size()[d], size, d);
  }
  return range;
}

void launch_with(CommandQueue& queue, const koine::Kernel& kernel, const Range& range,
                 Kernel::Arguments& arguments) {
  for (const auto& [index, memory] : arguments.memories) {
    const Parameter& parameter = kernel.signature().parameters[index];
    const bool only_reads = memory->has(CL_MEM_READ_ONLY) || !parameter.is_written ||
                            parameter.kind == Parameter::Kind::constant_pointer;
    const Use use = only_reads ? Use::read : Use::write;
    arguments.values[index] = memory->argument_on(queue, use);
  }
  if (queue.context->devices().size() > 1 && !arguments.shared.empty())
    return launch_with_svm(queue, kernel, range, arguments);
  queue.koine().launch(kernel, range, arguments.values);
}

/// A kernel's own arguments, with their memory objects for the length of a scope. So a launch that
/// is not held back copies nothing.
class BorrowedArguments {
 public:
  explicit BorrowedArguments(Kernel& kernel) : lock_{kernel.mutex}, kernel_{kernel} {}
  BorrowedArguments(const BorrowedArguments&) = delete;
  ~BorrowedArguments() {
    Kernel::Arguments& arguments = kernel_.arguments;
    for (const auto& [index, memory] : arguments.memories) arguments.values[index] = {};
    arguments.memories.clear();
  }

  /// Refuses arguments that are unset or gone.
  Kernel::Arguments& complete() {
    auto& memories = kernel_.arguments.memories;
    for (std::size_t i = 0; i < kernel_.settings.size(); ++i) {
      const Kernel::Setting& setting = kernel_.settings[i];
      require(setting.is_set &&
                  (!setting.memory || memories.emplace_back(i, setting.memory->lock()).second),
              CL_INVALID_KERNEL_ARGS, "argument {} of '{}', '{}', is not set or has been released",
              i, kernel_.signature.name, kernel_.signature.parameters[i].name);
    }
    return kernel_.arguments;
  }

 private:
  std::lock_guard<std::mutex> lock_;
  Kernel& kernel_;
};

const koine::Kernel& built_on(const CommandQueue& queue, const Kernel& kernel) {
  require(kernel.program->context == queue.context, CL_INVALID_CONTEXT);
  const auto& built = kernel.kernels[queue.device_index];
  require(built.has_value(), CL_INVALID_PROGRAM_EXECUTABLE);
  return *built;
}

void enqueue_launch(const Order& order, cl_command_type type, cl_kernel handle, cl_uint dimensions,
                    const std::size_t* offset, const std::size_t* global,
                    const std::size_t* local) {
  Kernel& kernel = checked(handle);
  const koine::Kernel& built = built_on(order.queue, kernel);
  const Range range = range_for(built, dimensions, offset, global, local);
  BorrowedArguments borrowed{kernel};
  Kernel::Arguments& arguments = borrowed.complete();
  const auto now = [&](CommandQueue& queue) { launch_with(queue, built, range, arguments); };
  const auto keep = [&]() -> CommandQueue::Work {
    return [built, range, arguments](CommandQueue& queue) mutable {
      launch_with(queue, built, range, arguments);
    };
  };
  order.queue.enqueue(order, type, std::cref(now), std::cref(keep));
}

void enqueue_range(Order order, cl_kernel kernel, cl_uint dimensions, const std::size_t* offset,
                   const std::size_t* global, const std::size_t* local) {
  enqueue_launch(order, CL_COMMAND_NDRANGE_KERNEL, kernel, dimensions, offset, global, local);
}

void suggest_local_size(cl_command_queue queue_handle, cl_kernel handle, cl_uint dimensions,
                        const std::size_t* offset, const std::size_t* global, std::size_t* local) {
  const CommandQueue& queue = checked(queue_handle);
  Kernel& kernel = checked(handle);
  const koine::Kernel& built = built_on(queue, kernel);
  const Range range = range_for(built, dimensions, offset, global, nullptr);
  require(std::ranges::count(range.global_size(), 0U) == 0, CL_INVALID_GLOBAL_WORK_SIZE);
  require(local != nullptr, CL_INVALID_VALUE);
  BorrowedArguments{kernel}.complete();
  std::copy_n(built.with_local_size(range).local_size().begin(), dimensions, local);
}

void enqueue_task(Order order, cl_kernel kernel) {
  const std::size_t one = 1;
  enqueue_launch(order, CL_COMMAND_TASK, kernel, 1, nullptr, &one, &one);
}

void enqueue_native_kernel(Order, void (*)(void*), void*, std::size_t, cl_uint, const cl_mem*,
                           const void**) {
  throw Refusal{CL_INVALID_OPERATION};
}

}  // namespace

const clGetKernelSuggestedLocalWorkSizeKHR_fn local_size_entry = entry<suggest_local_size>;

void add_launch_entries(cl_icd_dispatch& table) {
  table.clSetKernelArg = entry<set_argument>;
  table.clSetKernelArgSVMPointer = entry<set_svm_argument>;
  table.clSetKernelExecInfo = entry<set_execution_info>;
  table.clEnqueueNDRangeKernel = entry<enqueue_range>;
  table.clEnqueueTask = entry<enqueue_task>;
  table.clEnqueueNativeKernel = entry<enqueue_native_kernel>;
}

}  // namespace koine::icd
