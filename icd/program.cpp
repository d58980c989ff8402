// Making programs, and what they say of themselves.

#include "program.hpp"

#include <koine/binary.hpp>

#include "support/text.hpp"

namespace koine::icd {
namespace {

cl_program create_from_source(cl_context handle, cl_uint count, const char** strings,
                              const std::size_t* lengths) {
  Context& context = checked(handle);
  require(count > 0 && strings != nullptr, CL_INVALID_VALUE);
  std::string text;
  for (cl_uint i = 0; i < count; ++i) {
    require(strings[i] != nullptr, CL_INVALID_VALUE);
    text += lengths != nullptr && lengths[i] != 0 ? std::string_view{strings[i], lengths[i]}
                                                  : std::string_view{strings[i]};
  }
  // Programs often count a string's terminator in its length.
  std::erase(text, '\0');
  return Program::make(context, Program::Origin::source, context.devices(), std::move(text))
      ->retain();
}

void load_binary(Build& build, const unsigned char* first, std::size_t size) {
  require(first != nullptr && size > 0, CL_INVALID_VALUE);
  const auto bytes = std::as_bytes(std::span{first, size});
  std::optional<Binary> binary;
  require(status_of([&] { binary = Binary::from_bytes(bytes); }) == CL_SUCCESS, CL_INVALID_BINARY);
  if (const BinaryInfo::Kind kind = binary->info().kind; kind == BinaryInfo::Kind::program) {
    build.type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  } else {
    build.type = kind == BinaryInfo::Kind::library ? CL_PROGRAM_BINARY_TYPE_LIBRARY
                                                   : CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    build.units = binary->units();
  }
  build.binary.assign(bytes.begin(), bytes.end());
}

cl_program create_from_binaries(cl_context handle, cl_uint count, const cl_device_id* list,
                                const std::size_t* sizes, const unsigned char** binaries,
                                cl_int* statuses) {
  Context& context = checked(handle);
  require(count > 0, CL_INVALID_VALUE);
  const auto program = Program::make(context, Program::Origin::binary,
                                     devices_among(context.devices(), count, list));
  require(sizes != nullptr && binaries != nullptr, CL_INVALID_VALUE);
  cl_int failure = CL_SUCCESS;
  for (cl_uint i = 0; i < count; ++i) {
    const cl_int status =
        status_of([&] { load_binary(program->build_for(list[i]), binaries[i], sizes[i]); });
    if (statuses != nullptr) statuses[i] = status;
    if (failure == CL_SUCCESS) failure = status;
  }
  require(failure == CL_SUCCESS, failure);
  return program->retain();
}

cl_program create_from_built_in_kernels(cl_context context, cl_uint count, const cl_device_id* list,
                                        const char* /*names*/) {
  devices_among(checked(context).devices(), count, list);
  throw Refusal{CL_INVALID_VALUE};
}

cl_program create_from_il(cl_context context, const void* /*il*/, std::size_t /*size*/) {
  checked(context);
  throw Refusal{CL_INVALID_OPERATION};
}

/// For what belongs to SPIR-V and to the destructors of C++.
template <class... Parameters>
void refuse_for_program(cl_program program, Parameters... /*unused*/) {
  checked(program);
  throw Refusal{CL_INVALID_OPERATION};
}

const std::vector<std::byte>& binary_of(Build& build) {
  if (build.binary.empty() && build.executable) {
    // With the source, it can be rebuilt for another device, or with checks.
    // A CPU's driver would compile every entry point for its own binary, which triples a build.
    const DeviceInfo& device = build.executable->device().info();
    const Binary binary =
        device.type == DeviceInfo::Type::cpu
            ? Binary::link(build.executable->units(), {device.target}, Keep::code_and_source)
            : build.executable->binary(Keep::code_and_source);
    build.binary.assign(binary.bytes().begin(), binary.bytes().end());
  } else if (build.binary.empty() && !build.units.empty()) {
    using enum BinaryInfo::Kind;
    const Binary binary = Binary::from_units(
        build.units, build.type == CL_PROGRAM_BINARY_TYPE_LIBRARY ? library : object);
    build.binary.assign(binary.bytes().begin(), binary.bytes().end());
  }
  return build.binary;
}

void reply_with_binaries(const Reply& reply, Program& program) {
  const std::size_t size = program.builds.size() * sizeof(std::byte*);
  require(reply.target == nullptr || reply.capacity >= size, CL_INVALID_VALUE);
  if (reply.size != nullptr) *reply.size = size;
  if (reply.target == nullptr) return;
  auto* const* target = static_cast<std::byte* const*>(reply.target);
  for (Build& build : program.builds) {
    if (std::byte* place = *target++) std::ranges::copy(binary_of(build), place);
  }
}

void get_program_info(Reply reply, cl_program handle, cl_program_info name) {
  Program& program = checked(handle);
  const std::lock_guard lock{program.mutex};
  switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: return reply.value<cl_uint>(program.reference_count());
    case CL_PROGRAM_CONTEXT: return reply.value<cl_context>(program.context.get());
    case CL_PROGRAM_NUM_DEVICES: return reply.value<cl_uint>(program.devices.size());
    case CL_PROGRAM_DEVICES: return reply.list(program.devices);
    case CL_PROGRAM_SOURCE: return reply.text(program.source);
    case CL_PROGRAM_IL: return reply.nothing();
    case CL_PROGRAM_BINARIES: return reply_with_binaries(reply, program);
    case CL_PROGRAM_BINARY_SIZES: {
      std::vector<std::size_t> sizes;
      sizes.reserve(program.builds.size());
      for (Build& build : program.builds) sizes.push_back(binary_of(build).size());
      return reply.list(sizes);
    }
    case CL_PROGRAM_NUM_KERNELS: return reply.value<std::size_t>(program.signatures().size());
    case CL_PROGRAM_KERNEL_NAMES:
      return reply.text(
          joined(program.signatures(), ";", [](const Signature& kernel) { return kernel.name; }));
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
      program.signatures();
      return reply.value<cl_bool>(CL_FALSE);
    default: throw Refusal{CL_INVALID_VALUE};
  }
}

void get_build_info(Reply reply, cl_program handle, cl_device_id device,
                    cl_program_build_info name) {
  Program& program = checked(handle);
  const std::lock_guard lock{program.mutex};
  const Build& build = program.build_for(device);
  switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return reply.value<cl_build_status>(build.status);
    case CL_PROGRAM_BUILD_OPTIONS: return reply.text(build.options);
    case CL_PROGRAM_BUILD_LOG: return reply.text(build.log);
    case CL_PROGRAM_BINARY_TYPE: return reply.value<cl_program_binary_type>(build.type);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
      return reply.value<std::size_t>(build.executable ? build.executable->variables_size() : 0);
    default: throw Refusal{CL_INVALID_VALUE};
  }
}

}  // namespace

Build& Program::build_for(cl_device_id device) {
  const auto found = std::ranges::find(devices, device);
  require(found != devices.end(), CL_INVALID_DEVICE);
  return builds[found - devices.begin()];
}

std::vector<Signature> Program::signatures() {
  for (const Build& build : builds) {
    if (build.executable) return build.executable->signatures();
  }
  throw Refusal{CL_INVALID_PROGRAM_EXECUTABLE};
}

std::vector<cl_device_id> devices_among(const std::vector<cl_device_id>& all, cl_uint count,
                                        const cl_device_id* list) {
  require((count == 0) == (list == nullptr), CL_INVALID_VALUE);
  std::vector<cl_device_id> chosen;
  for (cl_device_id device : std::span{list, count}) {
    require(std::ranges::count(all, device) > 0, CL_INVALID_DEVICE);
    if (std::ranges::count(chosen, device) == 0) chosen.push_back(device);
  }
  return count == 0 ? all : chosen;
}

void add_program_entries(cl_icd_dispatch& table) {
  table.clCreateProgramWithSource = entry<create_from_source>;
  table.clCreateProgramWithBinary = entry<create_from_binaries>;
  table.clCreateProgramWithBuiltInKernels = entry<create_from_built_in_kernels>;
  table.clCreateProgramWithIL = entry<create_from_il>;
  table.clSetProgramReleaseCallback = entry<refuse_for_program<void (*)(cl_program, void*), void*>>;
  table.clSetProgramSpecializationConstant =
      entry<refuse_for_program<cl_uint, std::size_t, const void*>>;
  table.clGetProgramInfo = entry<get_program_info>;
  table.clGetProgramBuildInfo = entry<get_build_info>;
  table.clRetainProgram = entry<retain_object<_cl_program>>;
  table.clReleaseProgram = entry<release_object<_cl_program>>;
}

}  // namespace koine::icd
