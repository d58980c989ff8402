#include <algorithm>

#include "compiler/emit/syntax.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

class OpenClSyntax final : public Syntax {
 public:
  using Syntax::Syntax;

  module::CodeUnit::Format format() const override { return module::CodeUnit::Format::opencl_c; }

  std::string preamble(const Inventory& /*inventory*/, const Options& options) const override {
    std::string text;
    for (const char* extension :
         {"cl_khr_fp64", "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"}) {
      text += formatted("#ifdef {0}\n#pragma OPENCL EXTENSION {0} : enable\n#endif\n", extension);
    }
    return options.vendor_may_fuse ? text : text + "#pragma OPENCL FP_CONTRACT OFF\n";
  }

  std::string_view postamble() const override { return ""; }

  std::string forward_declaration(const ir::Record* record) const override {
    return formatted("typedef {0} {1} {1};", record->is_union ? "union" : "struct",
                     names().of(record));
  }

  std::string function_prefix(const ir::Function& function) const override {
    if (function.role == ir::Function::Role::entry_point) {
      if (!function.required_group_size || function.allows_short_groups) return "kernel ";
      const auto [x, y, z] = *function.required_group_size;
      return formatted("kernel __attribute__((reqd_work_group_size({}, {}, {}))) ", x, y, z);
    }
    if (function.inlining == ir::Function::Inlining::always)
      return "static __attribute__((always_inline)) ";
    return function.inlining == ir::Function::Inlining::never ? "static __attribute__((noinline)) "
                                                              : "static ";
  }

  std::string_view variable_prefix(const ir::Variable& /*variable*/) const override { return ""; }
  std::string_view restrict_keyword() const override { return "restrict "; }
  std::string_view long_suffix() const override { return "L"; }

  Brackets literal(const ir::Type* of) const override {
    if (of->is_vector()) return {"(" + type(of) + ")(", ")"};
    return {"(" + type(of) + "){", "}"};
  }

  std::string_view zeros() const override { return "0"; }

  std::string lanes(const ir::Type* vector, const ir::Swizzle& swizzle) const override {
    constexpr std::uint8_t padding = 3;
    if (vector->lanes() != 3 || std::ranges::count(swizzle.lanes(), padding) == 0) {
      return lane_names(vector, swizzle.lanes());
    }
    // A 3-vector's padding has no name but as the second lane of these two.
    std::string text = std::ranges::count(swizzle.lanes(), 1) != 0 ? "odd." : "hi.";
    for (const std::uint8_t lane : swizzle.lanes()) text += lane == padding ? 'y' : 'x';
    return text;
  }

 private:
  std::string number_type(const ir::Type* number) const override { return storage_name(number); }

  std::string qualifier_words(ir::Qualifiers qualifiers) const override {
    std::string words;
    if (qualifiers.space != ir::Space::private_)
      words = formatted("{} ", ir::space_name(qualifiers.space));
    if (qualifiers.is_const && qualifiers.space != ir::Space::constant) words += "const ";
    return qualifiers.is_volatile ? words + "volatile " : words;
  }

  bool has_generic_pointers() const override { return false; }
};

}  // namespace

std::unique_ptr<Syntax> opencl_syntax(const Namer& names) {
  return std::make_unique<OpenClSyntax>(names);
}

}  // namespace koine::compiler
