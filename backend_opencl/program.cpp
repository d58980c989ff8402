// Programs, and launches of their kernels.

#include "device.hpp"
#include "support/os/thread.hpp"
#include "support/text.hpp"

namespace koine::backend::opencl {
namespace {

/// A driver's compiler recurses as deeply as the kernel nests, whatever stack the caller has.
constexpr std::size_t compiler_stack_size = 256 << 20;

class ClCode final : public Code {
 public:
  ClCode(ClDevice& device, const module::CodeUnit& unit, const std::string& driver_options)
      : device_{device}, api_{device.api()} {
    constexpr std::string_view doing = "load a program";
    const auto* binary = reinterpret_cast<const unsigned char*>(unit.code.data());
    std::array texts{device.own_preface(), unit.code.c_str()};
    const std::size_t length = unit.code.size();
    cl_device_id id = device.id();
    program_ = Api::own(
        unit.format == module::CodeUnit::Format::driver_binary
            ? api_.make(doing, api_.load_program, device.context(), 1U, &id, &length, &binary,
                        nullptr)
            : api_.make(doing, api_.create_program, device.context(), 2U, texts.data(), nullptr),
        api_.release_program);
    const std::string options = driver_options + device.own_options();
    cl_int status = CL_SUCCESS;
    os::run_with_stack(compiler_stack_size, [&] {
      status = api_.build(program_.get(), 1U, &id, options.c_str(), nullptr, nullptr);
    });
    if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BINARY ||
        status == CL_INVALID_BUILD_OPTIONS) {
      refuse(
          status, unit.code,
          api_.query<std::string>(api_.get_build_info, program_.get(), id, CL_PROGRAM_BUILD_LOG));
    }
    api_.check(status, "build a program", api_.build.name());
  }

  std::unique_ptr<Function> function(const std::string& symbol) override {
    auto function = std::make_unique<ClFunction>(api_, program_.get(), symbol);
    const auto property = [&](cl_kernel_work_group_info name) {
      static_assert(sizeof(std::size_t) == sizeof(cl_ulong));
      return api_.query<cl_ulong>(api_.get_kernel_info, function->handle(), device_.id(), name);
    };
    const std::uint32_t device_limit = device_.info.max_group_size;
    function->info = {
        static_cast<std::uint32_t>(
            std::min<cl_ulong>(property(CL_KERNEL_WORK_GROUP_SIZE), device_limit)),
        static_cast<std::uint32_t>(property(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)),
        property(CL_KERNEL_LOCAL_MEM_SIZE), property(CL_KERNEL_PRIVATE_MEM_SIZE)};
    function->largest_group_to_try =
        device_.understates_group_sizes() ? device_limit : function->info.max_group_size;
    return function;
  }

  std::string driver_binary() override {
    std::vector<std::string> binaries;
    // Some drivers only now compile the kernels.
    os::run_with_stack(compiler_stack_size, [&] {
      // There is one for each device of the context, and only ours has been built.
      const auto sizes = api_.query<std::vector<std::size_t>>(api_.get_program_info, program_.get(),
                                                              CL_PROGRAM_BINARY_SIZES);
      std::vector<char*> places;
      binaries.reserve(sizes.size());
      places.reserve(sizes.size());
      for (const std::size_t size : sizes)
        places.push_back(binaries.emplace_back(size, '\0').data());
      api_.call("save a program", api_.get_program_info, program_.get(), CL_PROGRAM_BINARIES,
                places.size() * sizeof(char*), static_cast<void*>(places.data()), nullptr);
    });
    return binaries.empty()
               ? ""
               : std::move(*std::ranges::max_element(binaries, {}, &std::string::size));
  }

 private:
  [[noreturn]] void refuse(cl_int status, std::string_view code, const std::string& log) const {
    // See compiler/portable.cl.
    constexpr std::string_view mark = "Koine needs ";
    if (const std::size_t found = log.find(mark); found != log.npos) {
      const std::size_t start = found + mark.size();
      throw Error{Error::Code::unsupported,
                  formatted("{} cannot run this program, which needs {}", device_.info.name,
                            log.substr(start, log.find('\n', start) - start))};
    }
    if (code.find(module::vendor_code_mark) != code.npos) {
      throw Error{Error::Code::invalid_source,
                  formatted("the OpenCL driver of {} rejected this program. Check its inline "
                            "assembly, which only that driver reads.\n{}",
                            device_.info.name, trimmed(log))};
    }
    throw Error{
        Error::Code::internal,
        formatted(
            "the OpenCL driver of {} rejected the code that Koine made of this "
            "program ({}). Unless the driver cannot write its own cache, as on a full disk, "
            "that is a bug in Koine: please report it, with the kernel and the driver's log:\n{}",
            device_.info.name, Api::name_of(status), trimmed(log))};
  }

  ClDevice& device_;
  const Api& api_;
  Owned<cl_program> program_;
};

bool is_shared(const Operand& operand) {
  return operand.kind == Operand::Kind::address ||
         (operand.kind == Operand::Kind::buffer && operand.memory != nullptr &&
          operand.memory->address != 0);
}

}  // namespace

std::unique_ptr<Code> ClDevice::load(const module::CodeUnit& unit,
                                     const std::string& driver_options) {
  return std::make_unique<ClCode>(*this, unit, driver_options);
}

ClFunction::ClFunction(const Api& api, cl_program program, std::string symbol)
    : api_{api},
      program_{program},
      symbol_{std::move(symbol)},
      doing_{formatted("launch '{}'", symbol_)},
      plain_{make_kernel()} {}

Owned<cl_kernel> ClFunction::make_kernel() const {
  return Api::own(api_.make("find a kernel", api_.create_kernel, program_, symbol_.c_str()),
                  api_.release_kernel);
}

/// NVIDIA's driver refuses a launch once a parameter that had shared memory is given a buffer. And
/// not every driver lets a list of shared memory be emptied, though that memory may be gone. So a
/// kernel object is only ever used in one way.
cl_kernel ClFunction::kernel_for(const Launch& launch) {
  if (launch.reachable.empty() && std::ranges::none_of(launch.operands, is_shared))
    return plain_.get();
  std::vector<bool> way;
  std::ranges::transform(launch.operands, std::back_inserter(way), is_shared);
  way.push_back(!launch.reachable.empty());
  if (const auto known = sharing_.find(way); known != sharing_.end()) return known->second.get();
  constexpr std::size_t most_ways = 16;
  if (sharing_.size() == most_ways) sharing_.clear();
  return sharing_.emplace(std::move(way), make_kernel()).first->second.get();
}

void ClFunction::set_operand(cl_kernel kernel, cl_uint index, const Operand& operand) const {
  const auto set = [&](std::size_t size, const void* value) {
    api_.call(doing_, api_.set_argument, kernel, index, size, value);
  };
  if (is_shared(operand)) {
    api_.call(doing_, api_.set_shared_argument, kernel, index, pointer_to(operand.word));
  } else if (operand.kind == Operand::Kind::bytes) {
    set(operand.size, operand.bytes);
  } else if (operand.kind == Operand::Kind::word) {
    set(operand.size, &operand.word);
  } else if (operand.kind == Operand::Kind::local) {
    set(std::max<std::size_t>(operand.size, 1), nullptr);
  } else {
    cl_mem buffer = operand.memory != nullptr ? buffer_of(*operand.memory) : nullptr;
    set(sizeof(cl_mem), static_cast<const void*>(&buffer));
  }
}

void ClFunction::launch(cl_command_queue queue, const Launch& launch) {
  std::array<std::size_t, 3> global{};
  std::array<std::size_t, 3> local{};
  for (std::size_t d = 0; d < 3; ++d) {
    local[d] = launch.group_size[d];
    global[d] = launch.groups[d] * local[d];
  }
  const std::lock_guard lock{mutex_};
  cl_kernel kernel = kernel_for(launch);
  for (cl_uint i = 0; i < launch.operands.size(); ++i) set_operand(kernel, i, launch.operands[i]);
  if (!launch.reachable.empty()) {
    api_.call(doing_, api_.set_kernel_info, kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
              launch.reachable.size_bytes(), static_cast<const void*>(launch.reachable.data()));
  }

  const cl_int status = api_.launch(queue, kernel, launch.dimensions, nullptr, global.data(),
                                    local.data(), 0U, nullptr, nullptr);
  if (status == CL_OUT_OF_RESOURCES) {
    throw_driver_error(Error::Code::limit_exceeded, doing_, api_.launch.name(),
                       Api::name_of(status));
  }
  api_.check(status, doing_, api_.launch.name());
}

}  // namespace koine::backend::opencl
