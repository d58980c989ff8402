#include "compiler/frontend/advising_printer.hpp"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/raw_ostream.h>

#include <array>
#include <string_view>

namespace koine::compiler {
namespace {

constexpr std::string_view wide_atomics =
    "64-bit atomics need a device with cl_khr_int64_base_atomics; `koine devices` shows which have "
    "it";

constexpr std::string_view real_atomics =
    "atomic_add and its kin take only 32-bit integers; for a float, write "
    "atomic_fetch_add_explicit((global atomic_float*)p, x, memory_order_relaxed), and likewise for "
    "atomic_double, atomic_long and 'local'";

std::string text_of(const clang::Diagnostic& diagnostic) {
  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  return std::string{message};
}

std::string_view advice_on_overloads(llvm::StringRef message) {
  // Without the extension, Clang declares no overload for 64 bits.
  if (message.contains("'atom_")) return wide_atomics;
  const bool is_arithmetic =
      llvm::any_of(std::array{"'atomic_add'", "'atomic_sub'", "'atomic_min'", "'atomic_max'"},
                   [&](const char* name) { return message.contains(name); });
  return is_arithmetic ? real_atomics : std::string_view{};
}

std::string_view advice_on_header(llvm::StringRef message) {
  const auto is_one_of = [&](std::initializer_list<const char*> names) {
    return llvm::any_of(names, [&](const char* name) { return message.contains(name); });
  };
  if (is_one_of({"'math.h'", "'cmath'", "'float.h'", "'cfloat'", "'limits.h'", "'climits'",
                 "'stdio.h'", "'cstdio'"})) {
    return "sqrt, sin, printf, FLT_MAX, INT_MAX and their kin are built in, and need no header; "
           "write sqrt for sqrtf. In a header that the host shares, put this under #ifndef "
           "__KOINE__";
  }
  if (is_one_of({"'cuda", "'hip/"}))
    return "kernels are OpenCL C on every back end: remove this line";
  return {};
}

std::string_view advice_on_unknown_name(llvm::StringRef message) {
  struct Advice {
    llvm::StringRef quoted_prefix;
    std::string_view text;
  };
  constexpr std::string_view vendor =
      "this vendor's extensions are outside Koine's dialect: use the standard built-in functions";
  static constexpr auto table = std::to_array<Advice>({
      {"'atomic_long'", wide_atomics},
      {"'atomic_ulong'", wide_atomics},
      {"'atomic_double'", wide_atomics},
      {"'intel_sub_group",
       "vendors' extensions are outside Koine's dialect: use sub_group_shuffle and the other "
       "standard sub-group functions"},
      {"'amd_", "of AMD's extensions, Koine has cl_amd_media_ops and cl_amd_media_ops2"},
      {"'intel_", vendor},
      {"'arm_", vendor},
      {"'qcom_", vendor},
      {"'__nv", vendor},
      {"'__builtin_amdgcn",
       "Koine knows those of AMD's functions that its own Clang knows; inline assembly can reach "
       "any instruction"},
      {"'threadIdx'", "kernels are OpenCL C on every back end: use get_local_id"},
      {"'blockIdx'", "kernels are OpenCL C on every back end: use get_group_id"},
      {"'__global__'", "kernels are OpenCL C on every back end: use 'kernel'"},
      {"'__syncthreads'", "kernels are OpenCL C on every back end: use barrier"},
      {"'__shfl",
       "use sub_group_shuffle, sub_group_shuffle_down, _up or _xor, without the mask. If the code "
       "counts on 32 lanes, give the kernel __attribute__((intel_reqd_sub_group_size(32)))"},
      {"'__ballot", "use sub_group_ballot, without the mask"},
      {"'__any_sync'", "use sub_group_any, without the mask"},
      {"'__all_sync'", "use sub_group_all, without the mask"},
      {"'__syncwarp'", "use sub_group_barrier"},
      {"'warpSize'", "use get_max_sub_group_size()"},
      {"'atomicAdd'",
       "use atomic_add for integers, and atomic_fetch_add_explicit on an atomic_float* for floats"},
  });
  static const llvm::Regex vector_maker{"'make_(u?(char|short|int|long)|float|double|half)[234]'"};
  if (vector_maker.match(message)) return "a vector is written like a cast: (float3)(x, y, z)";
  for (const Advice& advice : table) {
    if (message.contains(advice.quoted_prefix)) return advice.text;
  }
  return {};
}

/// For notes on templates, whose deduced types include address spaces.
std::string_view advice_on_deduction(llvm::StringRef message) {
  static const llvm::Regex space{"__(private|global|local) "};
  if (!space.match(message)) return {};
  return "a deduced type includes its address space: name the type, as in swap<float>(a, b), or "
         "write 'generic T*' for a pointer";
}

std::string_view advice_on_constant_object(llvm::StringRef message) {
  if (!message.contains("'__constant'")) return {};
  return "references and 'this' cannot point into 'constant' memory: use 'constexpr' for a "
         "variable, and 'global const' for a parameter";
}

std::string_view advice_on(const clang::Diagnostic& diagnostic) {
  switch (diagnostic.getID()) {
    case clang::diag::err_opencl_addrspace_scope:
      return "move the declaration to the outermost block of the kernel";
    case clang::diag::err_opencl_function_variable:
      return "declare it in the outermost block of the kernel, and pass a pointer to it";
    case clang::diag::err_opencl_vla:
      return "give the size with -D, or pass 'local' memory as an argument";
    case clang::diag::err_opencl_function_pointer:
      return "choose the function with 'switch' or with a macro";
    case clang::diag::ext_multi_line_line_comment:
      return "the next line is part of this comment; a GBK character can end in the byte for a "
             "backslash, so save the file as UTF-8";
    case clang::diag::err_ovl_no_viable_function_in_call:
    case clang::diag::err_ovl_ambiguous_call: return advice_on_overloads(text_of(diagnostic));
    case clang::diag::note_ovl_candidate_inconsistent_deduction:
    case clang::diag::note_function_template_spec_here:
      return advice_on_deduction(text_of(diagnostic));
    case clang::diag::note_ovl_candidate_bad_addrspace:
    case clang::diag::note_ovl_candidate_illegal_constructor_adrspace_mismatch:
      return advice_on_constant_object(text_of(diagnostic));
    case clang::diag::err_pp_file_not_found: return advice_on_header(text_of(diagnostic));
    case clang::diag::err_undeclared_var_use:
    case clang::diag::err_undeclared_var_use_suggest:
    case clang::diag::err_unknown_typename:
    case clang::diag::err_unknown_typename_suggest:
    case clang::diag::warn_builtin_unknown: return advice_on_unknown_name(text_of(diagnostic));
    default: return {};
  }
}

}  // namespace

void AdvisingPrinter::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                       const clang::Diagnostic& diagnostic) {
  TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
  if (const std::string_view advice = advice_on(diagnostic); !advice.empty()) {
    stream_ << "note: " << advice << "\n";
  }
}

}  // namespace koine::compiler
