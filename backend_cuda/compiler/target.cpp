#include "target.hpp"

#include <algorithm>
#include <charconv>

#include "rtc/runtime_compiler.hpp"
#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/os/paths.hpp"
#include "support/os/vendors.hpp"

namespace koine::backend_cuda {
namespace {

using compiler::Options;
using rtc::RuntimeCompiler;

/// Pascal brought the atomics on doubles and at system scope.
constexpr int oldest_capability = 60;

struct Architecture {
  int capability = 0;  ///< 90 for 9.0.
  bool is_virtual = false;

  std::string name() const { return formatted("{}_{}", is_virtual ? "compute" : "sm", capability); }
  /// Machine code for sm_90 runs on nothing else, so it may as well have Hopper's own instructions.
  bool is_sm_90a() const { return capability == 90 && !is_virtual; }
};

std::optional<Architecture> parse_architecture(std::string_view profile) {
  Architecture architecture{.is_virtual = profile.starts_with("compute_")};
  const std::string_view digits = profile.substr(profile.find('_') + 1);
  std::from_chars(digits.data(), digits.data() + digits.size(), architecture.capability);
  if (architecture.capability < oldest_capability || architecture.name() != profile) return {};
  return architecture;
}

/// NVRTC opens this library by its bare name, which fails where the loader does not search NVRTC's
/// folder, unless it is open already.
void open_builtins_of(const RuntimeCompiler& nvrtc) {
  const int version = nvrtc.version();
  const auto file = os::path_of(nvrtc.path())
                        .replace_filename(os::nvrtc_builtins_file(version / 100, version % 100));
  const os::SharedLibrary builtins{"KOINE_NVRTC_BUILTINS_LIBRARY", {os::text_of(file)}};
}

/// A GPU that NVRTC does not know gets PTX for the newest older one, which its driver compiles.
Architecture nearest_supported(const RuntimeCompiler& nvrtc, Architecture wanted) {
  int count = 0;
  nvrtc.function<int(int*)>("GetNumSupportedArchs")(&count);
  std::vector<int> known(static_cast<std::size_t>(count));
  nvrtc.function<int(int*)>("GetSupportedArchs")(known.data());
  std::erase_if(known, [&](int capability) { return capability > wanted.capability; });
  if (known.empty()) {
    nvrtc.refuse(formatted("no longer compiles for {}; that of CUDA 12 does.", wanted.name()));
  }
  const int nearest = std::ranges::max(known);
  return {nearest, wanted.is_virtual || nearest != wanted.capability};
}

std::vector<std::string> nvrtc_locations() {
  std::vector<std::string> places;
  for (const std::string& folder : os::paths_in(environment("KOINE_NVRTC_PATH").value_or(""))) {
    for (const std::string& file : os::nvrtc_files())
      places.push_back(formatted("{}/{}", folder, file));
  }
  std::ranges::copy(os::nvrtc_locations(), std::back_inserter(places));
  return places;
}

RuntimeCompiler open_nvrtc(Architecture wanted, const Options& options) {
  return RuntimeCompiler{{
      .name = "NVRTC",
      .prefix = "nvrtc",
      .override_variable = "KOINE_NVRTC_LIBRARY",
      .locations = nvrtc_locations(),
      .how_to_install = "NVRTC comes with the CUDA Toolkit; 12.0 or later will do. In Python, "
                        "the extras [cuda12] and [cuda13] of koine-compute bring it.",
      .suited = options.suited_compilers,
      .check_knows_target =
          [wanted](const RuntimeCompiler& nvrtc) { nearest_supported(nvrtc, wanted); },
  }};
}

std::vector<std::string> nvrtc_options(RuntimeCompiler::Version version, Architecture architecture,
                                       const Options& options) {
  std::vector<std::string> words{formatted("--gpu-architecture={}{}", architecture.name(),
                                           architecture.is_sm_90a() ? "a" : ""),
                                 "--std=c++20", "--disable-warnings"};
  const auto add_if = [&](bool condition, const char* word) {
    if (condition) words.emplace_back(word);
  };
  // Leaves out the texture and device-runtime declarations, which take half of a small build.
  add_if(version >= 1204, "--minimal");
  // Its own cache would start the driver, and holds nothing that ours does not.
  add_if(version >= 1209, "--no-cache");

  add_if(options.fast_math, "--use_fast_math");
  add_if(options.fast_math, "-DKOINE_FAST_MATH");
  if (!options.fast_math) {
    const bool is_precise = !options.unsafe_math || options.exact_divide_and_sqrt;
    add_if(!options.vendor_may_fuse, "--fmad=false");
    add_if(options.flush_denormals, "--ftz=true");
    add_if(!is_precise, "--prec-div=false");
    add_if(!is_precise, "--prec-sqrt=false");
  }

  if (options.most_registers)
    words.push_back(formatted("--maxrregcount={}", *options.most_registers));

  // Device debugging is also NVRTC's only way not to optimise.
  const bool is_debug = options.debug_info || !options.optimize;
  add_if(is_debug, "--device-debug");
  add_if(!is_debug && options.line_info, "--generate-line-info");
  return words;
}

void prepare(Architecture wanted, module::Module& module, const Options& options) {
  const RuntimeCompiler nvrtc = open_nvrtc(wanted, options);
  open_builtins_of(nvrtc);
  const Architecture architecture = nearest_supported(nvrtc, wanted);
  if (architecture.capability != wanted.capability) {
    module.warnings += formatted("warning: this NVRTC does not know {}, so it makes PTX for {}\n",
                                 wanted.name(), architecture.name());
  }
  module.vendor_version = static_cast<std::uint32_t>(nvrtc.version());
  module.dependencies.push_back(nvrtc.as_dependency());
}

module::CodeUnit assemble(Architecture wanted, const std::string& text, const Options& options) {
  using Format = module::CodeUnit::Format;
  const RuntimeCompiler nvrtc = open_nvrtc(wanted, options);
  open_builtins_of(nvrtc);
  const Architecture architecture = nearest_supported(nvrtc, wanted);
  return {architecture.is_virtual ? Format::ptx : Format::cubin,
          nvrtc.compile(text, "cuda:" + wanted.name(),
                        nvrtc_options(nvrtc.version(), architecture, options),
                        architecture.is_virtual ? "PTX" : "CUBIN")};
}

}  // namespace

std::optional<compiler::Target> describe_target(std::string_view profile) {
  const auto architecture = parse_architecture(profile.empty() ? "sm_75" : profile);
  if (!architecture) return {};

  std::vector<std::string> intrinsics{"cuda"};
  if (architecture->capability >= 80) intrinsics.insert(intrinsics.begin(), "cuda_sm_80");
  if (architecture->capability >= 90) intrinsics.insert(intrinsics.begin(), "cuda_sm_90");
  intrinsics.insert(intrinsics.end(), {"ptx", "cpp", "warps"});
  std::vector<std::string> macros{"__KOINE_CUDA__=1",
                                  formatted("__KOINE_SM__={}", architecture->capability)};
  if (architecture->is_sm_90a()) macros.emplace_back("__KOINE_SM_90A__=1");
  return compiler::Target{
      .name = "cuda:" + architecture->name(),
      .language = compiler::device_cpp,
      .intrinsics = std::move(intrinsics),
      .instruction_set = compiler::InstructionSet::ptx,
      .macros = std::move(macros),
      .static_local_limit = 48 * 1024,
      .parameter_limit = 4096,
      .sub_group_size = 32,
      .has_hardware_threads = true,
      .has_textures = true,
      .kernels_can_await = architecture->capability >= 90,
      .miscompiles_narrow_extrema = architecture->capability >= 90 || architecture->is_virtual,
      .miswidens_passed_bytes = true,
      .drops_unread_frames = true,
      .overreaches_restrict = true,
      .reserved_prefixes = {"cuda", "CUDA", "CU_", "NV_", "_NV", "KOINE_FAST_MATH"},
      .prepare = std::bind_front(prepare, *architecture),
      .assemble = std::bind_front(assemble, *architecture),
  };
}

}  // namespace koine::backend_cuda
