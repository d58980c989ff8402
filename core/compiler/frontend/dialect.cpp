#include "compiler/frontend/dialect.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "compiler/frontend/recording_files.hpp"
#include "compiler/limits.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

struct Offer {
  std::string_view name;
  Standard since = Standard::cl1_0;
  std::string_view needs;  ///< Another extension, without which this is not offered.
};

/// Extensions and features that Clang switches on and defines macros for.
/// For 2.0, Clang 19 defines the features that it includes by itself, and Clang 22 does not.
constexpr auto clang_offers = std::to_array<Offer>({
    {"cl_khr_byte_addressable_store"},
    {"cl_khr_global_int32_base_atomics"},
    {"cl_khr_global_int32_extended_atomics"},
    {"cl_khr_local_int32_base_atomics"},
    {"cl_khr_local_int32_extended_atomics"},
    {"cl_khr_int64_base_atomics"},
    {"cl_khr_int64_extended_atomics", Standard::cl1_0, "cl_khr_int64_base_atomics"},
    {"cl_khr_fp16"},
    {"cl_khr_fp64"},
    {"cl_khr_3d_image_writes"},
    {"cl_khr_depth_images", Standard::cl1_2},
    {"cl_khr_srgb_image_writes", Standard::cl2_0},
    {"cl_khr_subgroups", Standard::cl2_0},
    {"__opencl_c_images", Standard::cl2_0},
    {"__opencl_c_3d_image_writes", Standard::cl3_0},
    {"__opencl_c_read_write_images", Standard::cl2_0},
    {"__opencl_c_pipes", Standard::cl2_0},
    {"__opencl_c_device_enqueue", Standard::cl2_0},
    {"__opencl_c_fp64", Standard::cl3_0, "cl_khr_fp64"},
    {"__opencl_c_generic_address_space", Standard::cl2_0},
    {"__opencl_c_program_scope_global_variables", Standard::cl2_0},
    {"__opencl_c_atomic_order_acq_rel", Standard::cl2_0},
    {"__opencl_c_atomic_order_seq_cst", Standard::cl2_0},
    {"__opencl_c_subgroups", Standard::cl3_0},
});

/// Those that are only a macro, by which Clang decides what to declare.
constexpr auto macro_offers = std::to_array<Offer>({
    {"__opencl_c_atomic_scope_device", Standard::cl2_0},
    {"__opencl_c_atomic_scope_all_devices", Standard::cl2_0},
    {"__opencl_c_work_group_collective_functions", Standard::cl2_0},
    {"cl_khr_subgroup_extended_types", Standard::cl2_0},
    {"cl_khr_subgroup_non_uniform_vote", Standard::cl2_0},
    {"cl_khr_subgroup_ballot", Standard::cl2_0},
    {"cl_khr_subgroup_non_uniform_arithmetic", Standard::cl2_0},
    {"cl_khr_subgroup_clustered_reduce", Standard::cl2_0},
    {"cl_khr_subgroup_rotate", Standard::cl2_0},
    {"cl_khr_subgroup_shuffle", Standard::cl2_0},
    {"cl_khr_subgroup_shuffle_relative", Standard::cl2_0},
    {"cl_khr_extended_bit_ops"},
    {"cl_khr_integer_dot_product"},
    {"__opencl_c_integer_dot_product_input_4x8bit"},
    {"__opencl_c_integer_dot_product_input_4x8bit_packed"},
    {"cl_ext_float_atomics", Standard::cl2_0},
    {"__opencl_c_ext_fp32_global_atomic_add", Standard::cl2_0},
    {"__opencl_c_ext_fp32_local_atomic_add", Standard::cl2_0},
    {"__opencl_c_ext_fp32_global_atomic_min_max", Standard::cl2_0},
    {"__opencl_c_ext_fp32_local_atomic_min_max", Standard::cl2_0},
    {"__opencl_c_ext_fp64_global_atomic_add", Standard::cl2_0, "cl_khr_fp64"},
    {"__opencl_c_ext_fp64_local_atomic_add", Standard::cl2_0, "cl_khr_fp64"},
    {"__opencl_c_ext_fp64_global_atomic_min_max", Standard::cl2_0, "cl_khr_fp64"},
    {"__opencl_c_ext_fp64_local_atomic_min_max", Standard::cl2_0, "cl_khr_fp64"},
});

}  // namespace

std::vector<std::string> dialect_arguments(Standard standard,
                                           const std::vector<std::string>& missing_extensions,
                                           InstructionSet instruction_set) {
  constexpr std::array versions{100, 110, 120, 200, 300, 300};
  const bool is_cpp = standard == Standard::cpp2021;
  const int version = versions.at(static_cast<std::size_t>(standard));
  const auto is_offered = [&](const Offer& offer) {
    return standard >= offer.since && std::ranges::none_of(missing_extensions, [&](auto& missing) {
             return missing == offer.name || missing == offer.needs;
           });
  };

  std::vector<std::string> arguments{
      "-triple=spir64",
      is_cpp ? "-xclcpp" : "-xcl",
      is_cpp ? "-cl-std=CLC++2021" : formatted("-cl-std=CL{}.{}", version / 100, version / 10 % 10),
      "-finclude-default-header",
      "-nostdsysteminc",
      "-nobuiltininc",
      "-internal-isystem",
      clang_header_folder,
      "-ffp-contract=on",
      "-fgnu-keywords",
      "-fbracket-depth",
      std::to_string(limits::brackets),
      "-ferror-limit",
      std::to_string(limits::errors),
      "-fno-diagnostics-fixit-info",
      "-Wcomment",
      "-Wno-invalid-source-encoding",
      // Real drivers let these pass.
      "-Wno-error=implicit-int",
      "-Wno-error=int-conversion",
      "-Wno-error=incompatible-pointer-types",
      "-Wno-error=return-mismatch",
      // SPIR only lends its sizes and alignments.
      "-U__SPIR",
      "-U__SPIR__",
      "-U__SPIR64",
      "-U__SPIR64__",

      formatted("-D__OPENCL_VERSION__={}", std::max(version, 120)),
      "-D__KOINE__=1",
      "-DFP_FAST_FMAF=1",
      // In OpenCL C, Clang takes the result of its own for a `bool`.
      "-D__builtin_assume_aligned(pointer,...)=(pointer)",
  };
  if (is_offered({"cl_khr_fp64"})) arguments.emplace_back("-DFP_FAST_FMA=1");
  if (is_cpp) {
    for (const SizeAttribute& attribute :
         {size_attributes::required_group, size_attributes::hinted_group,
          size_attributes::required_sub_group}) {
      arguments.push_back(formatted(R"(-D{0}(...)=annotate("{0}",__VA_ARGS__))", attribute.name));
    }
  }

  std::string extensions = "-cl-ext=-all";
  for (const Offer& offer : clang_offers) {
    if (is_offered(offer)) extensions += formatted(",+{}", offer.name);
  }
  if (instruction_set != InstructionSet::none)
    arguments.push_back(formatted("-D{}=1", macro_of(instruction_set)));
  // Sources that were written for a vendor's own OpenCL go by that vendor's macros.
  if (instruction_set == InstructionSet::ptx) {
    arguments.insert(arguments.end(), {"-D__NV_CL_C_VERSION=120", "-Dcl_nv_pragma_unroll=1"});
  } else if (instruction_set == InstructionSet::amdgcn) {
    arguments.emplace_back("-D__AMDGCN__=1");
    extensions += ",+cl_amd_media_ops,+cl_amd_media_ops2";
  }
  arguments.push_back(extensions);
  for (const Offer& offer : macro_offers) {
    if (is_offered(offer)) arguments.push_back(formatted("-D{}=1", offer.name));
  }
  return arguments;
}

}  // namespace koine::compiler
