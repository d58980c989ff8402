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
    auto function = std::make_unique<ClFunction>(
        device_,
        Api::own(api_.make("find a kernel", api_.create_kernel, program_.get(), symbol.c_str()),
                 api_.release_kernel),
        symbol);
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

}  // namespace

std::unique_ptr<Code> ClDevice::load(const module::CodeUnit& unit,
                                     const std::string& driver_options) {
  return std::make_unique<ClCode>(*this, unit, driver_options);
}

ClFunction::ClFunction(ClDevice& device, Owned<cl_kernel> kernel, const std::string& symbol)
    : device_{device},
      api_{device.api()},
      kernel_{std::move(kernel)},
      doing_{formatted("launch '{}'", symbol)} {}

void ClFunction::set_operand(cl_uint index, const Operand& operand) const {
  const auto set = [&](std::size_t size, const void* value) {
    api_.call(doing_, api_.set_argument, handle(), index, size, value);
  };
  switch (operand.kind) {
    case Operand::Kind::bytes: return set(operand.size, operand.bytes);
    case Operand::Kind::word: return set(operand.size, &operand.word);
    case Operand::Kind::local: return set(std::max<std::size_t>(operand.size, 1), nullptr);
    case Operand::Kind::buffer:
      if (operand.memory == nullptr || operand.memory->address == 0) {
        cl_mem buffer = operand.memory != nullptr ? buffer_of(*operand.memory) : nullptr;
        return set(sizeof(cl_mem), static_cast<const void*>(&buffer));
      }
      break;
    case Operand::Kind::address: break;
  }
  api_.call(doing_, api_.set_shared_argument, handle(), index, pointer_to(operand.word));
}

void ClFunction::list_shared_memory(std::span<std::byte* const> starts) const {
  api_.call(doing_, api_.set_kernel_info, handle(), CL_KERNEL_EXEC_INFO_SVM_PTRS,
            starts.size_bytes(), static_cast<const void*>(starts.data()));
}

void ClFunction::launch(cl_command_queue queue, const Launch& launch) {
  std::array<std::size_t, 3> global{};
  std::array<std::size_t, 3> local{};
  for (std::size_t d = 0; d < 3; ++d) {
    local[d] = launch.group_size[d];
    global[d] = launch.groups[d] * local[d];
  }
  const std::lock_guard lock{mutex_};
  for (cl_uint i = 0; i < launch.operands.size(); ++i) set_operand(i, launch.operands[i]);
  if (!launch.reachable.empty()) {
    list_shared_memory(launch.reachable);
  } else if (lists_shared_memory_) {
    // The old list names memory that may be gone, and not every driver takes an empty one.
    if (!placeholder_) placeholder_ = device_.allocate(Memory::Kind::shared, 1);
    list_shared_memory({&placeholder_->host, 1});
  }
  lists_shared_memory_ = !launch.reachable.empty();

  const cl_int status = api_.launch(queue, handle(), launch.dimensions, nullptr, global.data(),
                                    local.data(), 0U, nullptr, nullptr);
  if (status == CL_OUT_OF_RESOURCES) {
    throw_driver_error(Error::Code::limit_exceeded, doing_, api_.launch.name(),
                       Api::name_of(status));
  }
  api_.check(status, doing_, api_.launch.name());
}

}  // namespace koine::backend::opencl
