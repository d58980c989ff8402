// Programs and kernels.

#include "c_api/boundary.hpp"
#include "support/os/paths.hpp"

using namespace koine::c_api;

namespace {

static_assert(KOINE_PARAMETER_QUEUE == static_cast<int>(koine::Parameter::Kind::queue));

std::pair<koine_type, std::uint32_t> type_and_width_of(const koine::Type& type) {
  switch (type.kind) {
    case koine::Type::Kind::number: return {KOINE_BOOL + static_cast<int>(type.scalar), type.lanes};
    case koine::Type::Kind::record: return {KOINE_STRUCT, static_cast<std::uint32_t>(type.size)};
    default: return {KOINE_BYTES, 0};
  }
}

}  // namespace

koine_status koine_program_from_file(const koine_device* device, const char* path,
                                     const char* options, koine_program** program) {
  return create(program, [&] {
    return koine::Program::from_file(required(device, "device").device,
                                     koine::os::path_of(&required(path, "path")),
                                     or_empty(options));
  });
}

koine_status koine_program_from_source(const koine_device* device, const char* text,
                                       const char* options, koine_program** program) {
  return create(program, [&] {
    return koine::Program::from_source(required(device, "device").device, &required(text, "text"),
                                       or_empty(options));
  });
}

koine_status koine_program_from_binary(const koine_device* device, const void* bytes, size_t size,
                                       const char* options, koine_program** program) {
  return create(program, [&] {
    return koine::Program::from_binary(required(device, "device").device,
                                       koine::Binary::from_bytes(bytes_at(bytes, size, "bytes")),
                                       or_empty(options));
  });
}

void koine_program_release(koine_program* program) { delete program; }

const char* koine_program_warnings(const koine_program* program) {
  const char* warnings = "";
  guarded([&] { warnings = required(program, "program").program.warnings().c_str(); });
  return warnings;
}

const char* koine_program_kernel_name(const koine_program* program, size_t index) {
  const bool exists = program != nullptr && index < program->signatures.size();
  return exists ? program->signatures[index].name.c_str() : nullptr;
}

koine_status koine_kernel_create(const koine_program* program, const char* name,
                                 koine_kernel** kernel) {
  return create(
      kernel, [&] { return required(program, "program").program.kernel(&required(name, "name")); });
}

void koine_kernel_release(koine_kernel* kernel) { delete kernel; }

size_t koine_kernel_parameter_count(const koine_kernel* kernel) {
  size_t count = 0;
  guarded([&] { count = required(kernel, "kernel").kernel.signature().parameters.size(); });
  return count;
}

koine_status koine_kernel_get_parameter(const koine_kernel* kernel, size_t index,
                                        koine_parameter* parameter) {
  return guarded([&] {
    const koine::Signature& signature = required(kernel, "kernel").kernel.signature();
    if (index >= signature.parameters.size()) {
      throw koine::Error{koine::Error::Code::out_of_range,
                         koine::formatted("'{}' has {} parameter(s), and none at index {}",
                                          signature.name, signature.parameters.size(), index)};
    }
    const koine::Parameter& own = signature.parameters[index];
    const auto [type, width] = type_and_width_of(own.type);
    write_struct(parameter, "parameter",
                 {.name = own.name.c_str(),
                  .spelling = own.spelling.c_str(),
                  .kind = static_cast<std::int32_t>(own.kind),
                  .type = type,
                  .width = width,
                  .is_const = own.is_const});
  });
}
