#include "target.hpp"

namespace koine::backend_opencl {
namespace {

using compiler::Options;

/// The driver compiles the text itself, so only its options are settled here.
void prepare(const std::string& profile, module::Module& module, const Options& options) {
  const bool is_cpu = profile == "cpu";
  std::string words = "-cl-std=CL1.2 -w";
  const auto add_if = [&](bool condition, const char* word) {
    if (condition) words.append(" ").append(word);
  };
  // Only a CPU's code has a debugger, which finds few variables once it is optimised.
  add_if(!options.optimize || (options.debug_info && is_cpu), "-cl-opt-disable");
  add_if(options.debug_info && is_cpu, "-g");
  add_if(options.flush_denormals, "-cl-denorms-are-zero");
  add_if(options.exact_divide_and_sqrt, "-cl-fp32-correctly-rounded-divide-sqrt");
  add_if(options.vendor_may_fuse, "-cl-mad-enable");
  add_if(options.unsafe_math, "-cl-unsafe-math-optimizations");
  add_if(options.finite_math, "-cl-finite-math-only");
  add_if(options.fast_math, "-cl-fast-relaxed-math");
  if (options.most_registers && profile == "nvidia")
    words += " -cl-nv-maxrregcount=" + std::to_string(*options.most_registers);
  module.vendor_version = 1;
  module.driver_options = std::move(words);
}

}  // namespace

std::optional<compiler::Target> describe_target(std::string_view profile) {
  compiler::Target target{
      .name = profile.empty() ? "opencl" : "opencl:" + std::string{profile},
      .language = compiler::opencl_c_1_2,
      .macros = {"__KOINE_OPENCL__=1"},
      .has_hardware_threads = profile != "cpu",
      .has_constant_bank = profile != "cpu",
      .miscompiles_narrow_extrema = profile == "nvidia",
      .miswidens_passed_bytes = profile == "nvidia",
      .misplaces_3_vectors = profile != "cpu",
      .overreaches_restrict = profile == "nvidia",
      .swaps_strided_accesses = profile == "cpu",
      .reserved_prefixes = {"cl_", "CL_", "CLK_", "_cl_", "POCL_", "KOINE_", "LLVM_"},
      .prepare = std::bind_front(prepare, std::string{profile}),
  };
  if (profile.empty()) {
    target.intrinsics = {"opencl_portable", "opencl"};
    target.parameter_limit = 1536;  // Mesa takes 1,576 bytes and Intel's GPUs 2,048.
  } else if (profile == "cpu") {
    target.intrinsics = {"opencl_cpu", "opencl"};
  } else if (profile == "nvidia") {
    target.intrinsics = {"opencl_nvidia", "ptx", "warps", "opencl"};
    target.instruction_set = compiler::InstructionSet::ptx;
    target.parameter_limit = 4096;
    target.sub_group_size = 32;
  } else {
    return {};
  }
  return target;
}

}  // namespace koine::backend_opencl
