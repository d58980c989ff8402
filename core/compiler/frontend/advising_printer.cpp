#include "compiler/frontend/advising_printer.hpp"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/raw_ostream.h>

#include <array>
#include <string_view>

namespace koine::compiler {
namespace {

constexpr std::string_view wide_atomics =
    "64-bit atomics need a device with cl_khr_int64_base_atomics; `koine devices` shows which have "
    "it";

/// Without the extension, Clang declares no such overload.
bool names_older_atomic(const clang::Diagnostic& diagnostic) {
  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  return message.str().contains("'atom_");
}

std::string_view advice_on_unknown_name(llvm::StringRef message) {
  struct Advice {
    llvm::StringRef quoted_prefix;
    std::string_view text;
  };
  constexpr std::string_view vendor =
      "this vendor's extensions are outside Koine's dialect: use the standard built-in functions";
  static constexpr std::array<Advice, 14> table{{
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
  }};
  for (const Advice& advice : table) {
    if (message.contains(advice.quoted_prefix)) return advice.text;
  }
  return {};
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
    case clang::diag::err_ovl_ambiguous_call:
      return names_older_atomic(diagnostic) ? wide_atomics : std::string_view{};
    case clang::diag::err_undeclared_var_use:
    case clang::diag::err_undeclared_var_use_suggest:
    case clang::diag::err_unknown_typename:
    case clang::diag::err_unknown_typename_suggest:
    case clang::diag::warn_builtin_unknown: {
      llvm::SmallString<128> message;
      diagnostic.FormatDiagnostic(message);
      return advice_on_unknown_name(message);
    }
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
