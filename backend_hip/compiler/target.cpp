#include "target.hpp"

#include <algorithm>
#include <array>

#include "rtc/runtime_compiler.hpp"
#include "support/os/vendors.hpp"

namespace koine::backend_hip {
namespace {

using compiler::Options;
using rtc::RuntimeCompiler;

/// `gfx` and three or four hexadecimal digits. Whether it exists is for hiprtc to say.
bool is_processor(std::string_view name) {
  return name.starts_with("gfx") && (name.size() == 6 || name.size() == 7) &&
         name.find_first_not_of("0123456789abcdef", 3) == name.npos;
}

std::vector<std::string> hiprtc_options(const std::string& processor, const Options& options) {
  // ROCm 5.2 knows only this spelling of --offload-arch, and later ones still take it.
  std::vector<std::string> words{
      "--gpu-architecture=" + processor,
      "-std=c++17",
      "-w",
      "-fno-strict-aliasing",
      options.optimize ? "-O3" : "-O0",
      options.vendor_may_fuse ? "-ffp-contract=fast" : "-ffp-contract=off"};
  const auto add_if = [&](bool condition, const char* word) {
    if (condition) words.emplace_back(word);
  };
  add_if(options.flush_denormals, "-fgpu-flush-denormals-to-zero");
  add_if(options.unsafe_math, "-funsafe-math-optimizations");
  add_if(options.finite_math, "-ffinite-math-only");
  add_if(options.debug_info, "-g");
  add_if(options.line_info && !options.debug_info, "-gline-tables-only");
  return words;
}

/// The hiprtc of ROCm 5.2 and earlier aborts on a processor that it does not know.
void check_is_known(const RuntimeCompiler& hiprtc, const std::string& processor) {
  constexpr std::array known_early{"gfx803",  "gfx900",  "gfx902",  "gfx904",  "gfx906",
                                   "gfx908",  "gfx909",  "gfx90a",  "gfx90c",  "gfx1010",
                                   "gfx1011", "gfx1012", "gfx1013", "gfx1030", "gfx1031",
                                   "gfx1032", "gfx1033", "gfx1034", "gfx1035", "gfx1036"};
  const bool is_early = hiprtc.path().find("/libamdhip64.so") != std::string::npos;
  if (is_early && std::ranges::find(known_early, processor) == known_early.end()) {
    hiprtc.refuse("does not know " + processor + '.');
  }
}

RuntimeCompiler open_hiprtc(const std::string& processor, const Options& options) {
  return RuntimeCompiler{{
      .name = "hiprtc",
      .prefix = "hiprtc",
      .override_variable = "KOINE_HIPRTC_LIBRARY",
      .locations = os::hiprtc_locations(),
      .how_to_install = "hiprtc comes with ROCm 5 to 7, and needs its device libraries. Newer GPUs "
                        "need a newer ROCm.",
      .suited = options.suited_compilers,
      .check_knows_target =
          [processor](const RuntimeCompiler& hiprtc) { check_is_known(hiprtc, processor); },
  }};
}

void prepare(const std::string& processor, module::Module& module, const Options& options) {
  module.dependencies.push_back(open_hiprtc(processor, options).as_dependency());
}

module::CodeUnit assemble(const std::string& processor, const std::string& text,
                          const Options& options) {
  return {module::CodeUnit::Format::amd_code_object,
          open_hiprtc(processor, options)
              .compile(text, "hip:" + processor, hiprtc_options(processor, options), "Code")};
}

}  // namespace

std::optional<compiler::Target> describe_target(std::string_view profile) {
  const std::string processor{profile.empty() ? "gfx90a" : profile};
  if (!is_processor(processor)) return {};
  return compiler::Target{
      .name = "hip:" + processor,
      .language = compiler::device_cpp,
      .intrinsics = {"hip", "cpp", "warps"},
      .instruction_set = compiler::InstructionSet::amdgcn,
      .amd_processor = processor,
      .macros = {"__KOINE_HIP__=1", "__KOINE_GFX__=0x" + processor.substr(3),
                 "__" + processor + "__=1"},
      .static_local_limit = 64 * 1024,
      .parameter_limit = 4096,
      .sub_group_size = processor.size() == 6 ? 64U : 32U,  // From gfx1010 on, names are longer.
      .has_hardware_threads = true,
      .reserved_prefixes = {"hip", "HIP", "AMD", "CLK_", "ICMP_", "MASK", "WARP_SIZE"},
      .prepare = std::bind_front(prepare, processor),
      .assemble = std::bind_front(assemble, processor),
  };
}

}  // namespace koine::backend_hip
