// Making kernels, and what they say of themselves.

#include "kernel.hpp"

namespace koine::icd {
namespace {

using BuiltKernels = std::vector<std::optional<koine::Kernel>>;

bool is_there(const std::optional<koine::Kernel>& kernel) { return kernel.has_value(); }

bool are_alike(const Parameter& one, const Parameter& other) {
  return one.kind == other.kind && one.type.name == other.type.name &&
         one.type.size == other.type.size;
}

/// The program's mutex is held.
std::shared_ptr<Kernel> make_kernel(Program& program, const std::string& name) {
  BuiltKernels kernels(program.context->devices().size());
  const Signature* first = nullptr;
  bool has_executable = false;
  bool differs = false;
  std::string absence;
  for (cl_device_id device : program.devices) {
    const auto& executable = program.build_for(device).executable;
    if (!executable) continue;
    has_executable = true;
    auto& kernel = kernels[program.context->index_of(device)];
    try {
      kernel = executable->kernel(name);
    } catch (const Error& error) {
      if (error.reason() != Error::Reason::unknown_name) throw;
      differs = true;
      absence = error.what();
      continue;
    }
    if (first == nullptr) first = &kernel->signature();
    differs |= !std::ranges::equal(first->parameters, kernel->signature().parameters, are_alike);
  }
  require(has_executable, CL_INVALID_PROGRAM_EXECUTABLE);
  require(first != nullptr, CL_INVALID_KERNEL_NAME, "{}", absence);
  require(!differs, CL_INVALID_KERNEL_DEFINITION);
  return Kernel::make(program, std::move(kernels));
}

cl_kernel create_kernel(cl_program handle, const char* name) {
  Program& program = checked(handle);
  require(name != nullptr, CL_INVALID_VALUE);
  const std::lock_guard lock{program.mutex};
  return make_kernel(program, name)->retain();
}

void create_all_kernels(cl_program handle, cl_uint capacity, cl_kernel* target, cl_uint* count) {
  Program& program = checked(handle);
  const std::lock_guard lock{program.mutex};
  std::vector<std::shared_ptr<Kernel>> kernels;
  for (const Signature& signature : program.signatures()) {
    const cl_int status =
        status_of([&] { kernels.push_back(make_kernel(program, signature.name)); });
    require(status == CL_SUCCESS || status == CL_INVALID_KERNEL_DEFINITION, status);
  }
  if (target != nullptr) {
    require(capacity >= kernels.size(), CL_INVALID_VALUE);
    for (const auto& kernel : kernels) *target++ = kernel->retain();
  }
  if (count != nullptr) *count = static_cast<cl_uint>(kernels.size());
}

cl_kernel clone_kernel(cl_kernel handle) {
  Kernel& original = checked(handle);
  const std::lock_guard lock{original.mutex};
  const auto clone = Kernel::make(*original.program, original.kernels);
  clone->settings = original.settings;
  clone->arguments = original.arguments;
  return clone->retain();
}

void get_kernel_info(Reply reply, cl_kernel handle, cl_kernel_info name) {
  const Kernel& kernel = checked(handle);
  switch (name) {
    case CL_KERNEL_FUNCTION_NAME: return reply.text(kernel.signature.name);
    case CL_KERNEL_NUM_ARGS: return reply.value<cl_uint>(kernel.settings.size());
    case CL_KERNEL_REFERENCE_COUNT: return reply.value<cl_uint>(kernel.reference_count());
    case CL_KERNEL_CONTEXT: return reply.value<cl_context>(kernel.program->context.get());
    case CL_KERNEL_PROGRAM: return reply.value<cl_program>(kernel.program.get());
    case CL_KERNEL_ATTRIBUTES:
      return reply.text(
          kernel.program->origin == Program::Origin::source ? kernel.signature.attributes : "");
    default: throw Refusal{CL_INVALID_VALUE};
  }
}

cl_kernel_arg_address_qualifier address_space_of(const Parameter& parameter) {
  switch (parameter.kind) {
    case Parameter::Kind::global_pointer:
    case Parameter::Kind::image:
    case Parameter::Kind::pipe: return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case Parameter::Kind::constant_pointer: return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case Parameter::Kind::local_pointer: return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default: return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

cl_kernel_arg_access_qualifier access_of(const Parameter& parameter) {
  if (parameter.kind != Parameter::Kind::image && parameter.kind != Parameter::Kind::pipe) {
    return CL_KERNEL_ARG_ACCESS_NONE;
  }
  if (!parameter.is_written) return CL_KERNEL_ARG_ACCESS_READ_ONLY;
  return parameter.is_read ? CL_KERNEL_ARG_ACCESS_READ_WRITE : CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
}

cl_kernel_arg_type_qualifier qualifiers_of(const Parameter& parameter) {
  const bool is_const = parameter.is_const || parameter.kind == Parameter::Kind::constant_pointer;
  return (is_const ? CL_KERNEL_ARG_TYPE_CONST : 0) |
         (parameter.is_volatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0) |
         (parameter.is_restrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
         (parameter.kind == Parameter::Kind::pipe ? CL_KERNEL_ARG_TYPE_PIPE : 0);
}

void get_argument_info(Reply reply, cl_kernel handle, cl_uint index, cl_kernel_arg_info name) {
  const std::vector<Parameter>& parameters = checked(handle).signature.parameters;
  require(index < parameters.size(), CL_INVALID_ARG_INDEX);
  const Parameter& parameter = parameters[index];
  switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return reply.value<cl_uint>(address_space_of(parameter));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: return reply.value<cl_uint>(access_of(parameter));
    case CL_KERNEL_ARG_TYPE_QUALIFIER: return reply.value<cl_bitfield>(qualifiers_of(parameter));
    case CL_KERNEL_ARG_TYPE_NAME: return reply.text(parameter.spelling);
    case CL_KERNEL_ARG_NAME: return reply.text(parameter.name);
    default: throw Refusal{CL_INVALID_VALUE};
  }
}

/// The device may be null if the program has only one.
const koine::Kernel& built_for(const Kernel& kernel, cl_device_id device) {
  const Program& program = *kernel.program;
  if (device == nullptr && program.devices.size() == 1) device = program.devices.front();
  const auto& built = kernel.kernels[program.context->index_of(device)];
  require(built.has_value(), CL_INVALID_DEVICE);
  return *built;
}

void get_work_group_info(Reply reply, cl_kernel handle, cl_device_id device,
                         cl_kernel_work_group_info name) {
  const Kernel& kernel = checked(handle);
  const koine::Kernel& built = built_for(kernel, device);
  const KernelInfo& info = built.info();
  const auto [x, y, z] = built.signature().required_group_size.value_or(std::array{0U, 0U, 0U});
  cl_ulong local_size = info.local_memory_size;
  for (const Kernel::Setting& setting : kernel.settings) local_size += setting.local_size;
  switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE: return reply.value<std::size_t>(info.max_group_size);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: return reply.list(Triple{x, y, z});
    case CL_KERNEL_LOCAL_MEM_SIZE: return reply.value<cl_ulong>(local_size);
    case CL_KERNEL_PRIVATE_MEM_SIZE: return reply.value<cl_ulong>(info.private_memory_size);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return reply.value<std::size_t>(info.preferred_group_multiple);
    default: throw Refusal{CL_INVALID_VALUE};
  }
}

bool is_size_of_range(std::size_t bytes) {
  return bytes > 0 && bytes <= sizeof(Triple) && bytes % sizeof(std::size_t) == 0;
}

std::size_t items_in(const void* sizes, std::size_t bytes) {
  require(sizes != nullptr && is_size_of_range(bytes), CL_INVALID_VALUE);
  Triple size{1, 1, 1};
  std::memcpy(size.data(), sizes, bytes);
  return size[0] * size[1] * size[2];
}

void get_sub_group_info(Reply reply, cl_kernel handle, cl_device_id device,
                        cl_kernel_sub_group_info name, std::size_t input_size, const void* input) {
  const koine::Kernel& built = built_for(checked(handle), device);
  const std::size_t lanes =
      built.signature().required_sub_group_size.value_or(built.device().info().sub_group_size);
  const auto count_for = [&](std::size_t items) { return (items + lanes - 1) / lanes; };
  switch (name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
      items_in(input, input_size);
      return reply.value<std::size_t>(lanes);
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
      return reply.value<std::size_t>(count_for(items_in(input, input_size)));
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
      return reply.value<std::size_t>(count_for(built.info().max_group_size));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS: return reply.value<std::size_t>(0);
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
      const std::size_t bytes = reply.target != nullptr ? reply.capacity : sizeof(Triple);
      require(input_size == sizeof(std::size_t) && is_size_of_range(bytes), CL_INVALID_VALUE);
      const std::size_t count = items_in(input, input_size);
      const bool fits = count > 0 && count <= built.info().max_group_size / lanes;
      const Triple size = fits ? Triple{count * lanes, 1, 1} : Triple{};
      return reply.bytes(std::as_bytes(std::span{size}).first(bytes));
    }
    default: throw Refusal{CL_INVALID_VALUE};
  }
}

}  // namespace

Kernel::Kernel(Program& owner, BuiltKernels built)
    : program{owner.shared_from_this()},
      kernels{std::move(built)},
      signature{(*std::ranges::find_if(kernels, is_there))->signature()},
      settings(signature.parameters.size()),
      arguments{std::vector<Argument>(settings.size())} {
  ++owner.kernel_count;
}

void add_kernel_entries(cl_icd_dispatch& table) {
  table.clCreateKernel = entry<create_kernel>;
  table.clCreateKernelsInProgram = entry<create_all_kernels>;
  table.clCloneKernel = entry<clone_kernel>;
  table.clGetKernelInfo = entry<get_kernel_info>;
  table.clGetKernelArgInfo = entry<get_argument_info>;
  table.clGetKernelWorkGroupInfo = entry<get_work_group_info>;
  table.clGetKernelSubGroupInfo = table.clGetKernelSubGroupInfoKHR = entry<get_sub_group_info>;
  table.clRetainKernel = entry<retain_object<_cl_kernel>>;
  table.clReleaseKernel = entry<release_object<_cl_kernel>>;
}

}  // namespace koine::icd
