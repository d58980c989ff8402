// Building, compiling and linking. Each is done before it returns, whether or not it has a
// callback.

#include <koine/binary.hpp>

#include "program.hpp"

namespace koine::icd {
namespace {

using BuildListener = void (*)(cl_program, void*);

/// What a kind of build is called with, and how it fails.
struct Job {
  std::vector<cl_device_id> devices;
  const char* options;
  BuildListener listener;
  void* user_data;
  cl_int bad_options;
  cl_int failure;

  std::string option_text() const { return options != nullptr ? options : ""; }
};

/// The source, with the macros that make kernels see what the device's queries say.
Unit unit_of(const Program& program, const Device& device, const std::string& options) {
  const std::string platform_words =
      "-U__OPENCL_VERSION__ -D__OPENCL_VERSION__=300 -Dcl_khr_image2d_from_buffer=1 "
      "-Dcl_ext_cxx_for_opencl=1 -DCL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE=" +
      std::to_string(limits::variable_size) +
      (device.has_warps() ? " " : " -Ucl_khr_subgroups -D__opencl_subgroup_builtins=1 ");
  return {{{"program.cl", program.source}}, platform_words + options};
}

void set_executable(Build& build, const koine::Program& executable) {
  build.type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  build.executable = executable;
  build.log = executable.warnings();
}

/// Has `make` fill in a build for each device, and tells the listener.
cl_int carry_out(const Job& job, Program& program,
                 const std::function<void(Build&, Device&)>& make) {
  require(job.listener != nullptr || job.user_data == nullptr, CL_INVALID_VALUE);
  std::unique_lock lock{program.mutex};
  require(program.kernel_count == 0, CL_INVALID_OPERATION);
  for (cl_device_id device : job.devices) {
    require(program.build_for(device).status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION);
  }
  for (cl_device_id device : job.devices) {
    Build& build = program.build_for(device);
    if (program.origin == Program::Origin::source) build = {};
    build.status = CL_BUILD_IN_PROGRESS;
    build.options = job.option_text();
    build.executable.reset();
  }

  cl_int outcome = CL_SUCCESS;
  for (cl_device_id device : job.devices) {
    Build build = program.build_for(device);
    lock.unlock();
    build.status = CL_BUILD_ERROR;
    try {
      make(build, checked(device));
      build.status = CL_BUILD_SUCCESS;
    } catch (const Error& error) {
      build.log = error.what() + std::string{"\n"};
      const bool is_unfit =
          program.origin == Program::Origin::binary && error.code() == Error::Code::unsupported;
      outcome = error.code() == Error::Code::invalid_options ? job.bad_options
                : is_unfit                                   ? CL_INVALID_BINARY
                                                             : job.failure;
      explain(outcome, error.what());
    } catch (...) {
      outcome = explained_status();
    }
    lock.lock();
    program.build_for(device) = std::move(build);
  }
  lock.unlock();
  if (job.listener != nullptr) job.listener(&program, job.user_data);
  return outcome;
}

void build_program(cl_program handle, cl_uint count, const cl_device_id* list, const char* options,
                   BuildListener listener, void* user_data) {
  Program& program = checked(handle);
  const Job job{devices_among(program.devices, count, list),
                options,
                listener,
                user_data,
                CL_INVALID_BUILD_OPTIONS,
                CL_BUILD_PROGRAM_FAILURE};
  require(program.origin != Program::Origin::link, CL_INVALID_OPERATION);
  const cl_int status = carry_out(job, program, [&](Build& build, Device& device) {
    if (program.origin == Program::Origin::source) {
      set_executable(build,
                     koine::Program::link(device.koine, {unit_of(program, device, build.options)}));
    } else {
      require(build.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE, CL_INVALID_BINARY);
      set_executable(build,
                     koine::Program::from_binary(device.koine, Binary::from_bytes(build.binary)));
    }
  });
  if (status != CL_SUCCESS) throw Refusal{status, std::nullopt};
}

void compile_program(cl_program handle, cl_uint count, const cl_device_id* list,
                     const char* options, cl_uint header_count, const cl_program* headers,
                     const char** header_names, BuildListener listener, void* user_data) {
  Program& program = checked(handle);
  const Job job{devices_among(program.devices, count, list),
                options,
                listener,
                user_data,
                CL_INVALID_COMPILER_OPTIONS,
                CL_COMPILE_PROGRAM_FAILURE};
  require((header_count == 0) == (headers == nullptr) &&
              (header_count == 0) == (header_names == nullptr),
          CL_INVALID_VALUE);
  require(program.origin == Program::Origin::source, CL_INVALID_OPERATION);
  std::map<std::string, std::string> texts;
  for (cl_uint i = 0; i < header_count; ++i) {
    require(header_names[i] != nullptr, CL_INVALID_VALUE);
    texts.try_emplace(header_names[i], checked(headers[i]).source);
  }
  const cl_int status = carry_out(job, program, [&](Build& build, Device& device) {
    Unit unit = unit_of(program, device, build.options);
    for (const auto& [name, text] : texts) unit.options.header(name, text);
    CheckedUnit compiled = check_unit(device.koine, unit);
    build.log = std::move(compiled.warnings);
    build.type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
    build.units = {std::move(compiled.unit)};
  });
  if (status != CL_SUCCESS) throw Refusal{status, std::nullopt};
}

/// Refuses options that are not the linker's. Those that loosen arithmetic it is free to ignore.
bool asks_for_library(const std::string& options) {
  constexpr std::array<std::string_view, 9> known{
      "-create-library",     "-enable-link-options",          "-cl-denorms-are-zero",
      "-cl-no-signed-zeros", "-cl-no-signed-zeroes",          "-cl-finite-math-only",
      "-cl-no-subgroup-ifp", "-cl-unsafe-math-optimizations", "-cl-fast-relaxed-math"};
  std::vector<std::string> words;
  require(status_of([&] { words = BuildOptions{options}.words(); }) == CL_SUCCESS,
          CL_INVALID_LINKER_OPTIONS);
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  for (const std::string& word : words) {
    require(std::ranges::count(known, word) > 0, CL_INVALID_LINKER_OPTIONS);
  }
  require(has("-create-library") || !has("-enable-link-options"), CL_INVALID_LINKER_OPTIONS);
  return has("-create-library");
}

/// Either every input has something for a device, or none has.
std::vector<Unit> units_for(cl_device_id device, std::span<const cl_program> inputs) {
  std::vector<Unit> units;
  std::size_t providers = 0;
  for (cl_program handle : inputs) {
    Program& input = checked(handle);
    if (std::ranges::count(input.devices, device) == 0) continue;
    const std::lock_guard lock{input.mutex};
    const Build& build = input.build_for(device);
    require(build.status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION);
    if (build.units.empty() || build.executable) continue;
    units.insert(units.end(), build.units.begin(), build.units.end());
    ++providers;
  }
  require(providers == 0 || providers == inputs.size(), CL_INVALID_OPERATION);
  return units;
}

/// A link that fails still gives its program, for the sake of the log.
cl_program link_program(cl_context handle, cl_uint count, const cl_device_id* list,
                        const char* options, cl_uint input_count, const cl_program* inputs,
                        BuildListener listener, void* user_data, cl_int* result) {
  cl_int outcome = CL_SUCCESS;
  const auto link = [&] {
    Context& context = checked(handle);
    const auto devices = devices_among(context.devices(), count, list);
    require(input_count > 0 && inputs != nullptr && (listener != nullptr || user_data == nullptr),
            CL_INVALID_VALUE);
    Job job{{}, options, nullptr, nullptr, CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE};
    const bool is_library = asks_for_library(job.option_text());
    std::map<cl_device_id, std::vector<Unit>> units;
    for (cl_device_id device : devices) {
      units[device] = units_for(device, {inputs, input_count});
      if (!units[device].empty()) job.devices.push_back(device);
    }
    require(!job.devices.empty(), CL_INVALID_OPERATION);

    const auto program = Program::make(context, Program::Origin::link, devices);
    outcome = carry_out(job, *program, [&](Build& build, Device& device) {
      if (!is_library)
        return set_executable(build, koine::Program::link(device.koine, units[&device]));
      build.type = CL_PROGRAM_BINARY_TYPE_LIBRARY;
      build.units = units[&device];
    });
    return program->retain();
  };
  cl_program program = result_of(link, result);
  if (program != nullptr && result != nullptr) *result = outcome;
  if (program != nullptr && listener != nullptr) listener(program, user_data);
  return program;
}

}  // namespace

void add_build_entries(cl_icd_dispatch& table) {
  table.clBuildProgram = entry<build_program>;
  table.clCompileProgram = entry<compile_program>;
  table.clLinkProgram = link_program;
}

}  // namespace koine::icd
