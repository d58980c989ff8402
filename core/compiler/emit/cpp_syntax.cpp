#include <algorithm>
#include <bit>

#include "compiler/emit/syntax.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

class CppSyntax final : public Syntax {
 public:
  using Syntax::Syntax;

  module::CodeUnit::Format format() const override { return module::CodeUnit::Format::cpp; }

  /// The namespace hides the vendor's own `float4` and `uint`, and frees their names for the user.
  std::string preamble(const Inventory& inventory, const Options& /*options*/) const override {
    std::string text;
    for (const ir::Variable* variable : inventory.statics) {
      if (variable->qualifiers.space != ir::Space::local) continue;
      text += formatted("extern __shared__ __attribute__((aligned(128))) unsigned char {}[];\n",
                        names().of(variable));
    }
    text +=
        "namespace koine_kernels {\n"
        "typedef unsigned char uchar;\n"
        "typedef unsigned short ushort;\n"
        "typedef unsigned int uint;\n"
        "typedef unsigned long long ulong;\n";
    std::set<std::string> defined;
    for (const ir::Type* vector : inventory.vectors) {
      if (defined.insert(storage_name(vector)).second)
        text += vector_definition(vector, is_used_as_word(vector, inventory));
    }
    return text;
  }

  std::string_view postamble() const override { return "}  // namespace koine_kernels\n"; }

  std::string forward_declaration(const ir::Record* record) const override {
    return formatted("{} {};", record->is_union ? "union" : "struct", names().of(record));
  }

  std::string function_prefix(const ir::Function& function) const override {
    if (function.role == ir::Function::Role::entry_point) {
      if (!function.required_group_size) return "extern \"C\" __global__ ";
      const auto [x, y, z] = *function.required_group_size;
      return formatted("extern \"C\" __global__ __launch_bounds__({}) ", x * y * z);
    }
    if (function.inlining == ir::Function::Inlining::always)
      return "static __device__ __forceinline__ ";
    return function.inlining == ir::Function::Inlining::never
               ? "static __device__ __attribute__((noinline)) "
               : "static __device__ ";
  }

  /// Tables go in global memory: the constant bank holds 64 KB and serves one address at a time.
  std::string_view variable_prefix(const ir::Variable& variable) const override {
    if (variable.qualifiers.space == ir::Space::local) return "__shared__ ";
    return variable.is_static ? "static __device__ " : "";
  }

  std::string_view restrict_keyword() const override { return "__restrict__ "; }
  std::string_view long_suffix() const override { return "LL"; }

  Brackets literal(const ir::Type* of) const override { return {type(of) + "{", "}"}; }
  std::string_view zeros() const override { return ""; }

  std::string lanes(const ir::Type* vector, const ir::Swizzle& swizzle) const override {
    return lane_names(vector, swizzle.lanes());
  }

 private:
  /// Four bytes that share a union with a scalar, as they do for `as_int`.
  static bool is_used_as_word(const ir::Type* vector, const Inventory& inventory) {
    if (vector->size() != 4 || vector->lane_bits() != 8) return false;
    return std::ranges::any_of(inventory.records, [vector](const ir::Record* record) {
      const auto is_word = [](const ir::Type* type) {
        return type->is_scalar() && type->size() == 4;
      };
      return record->is_union && std::ranges::count(record->fields, vector, &ir::Field::type) > 0 &&
             std::ranges::any_of(record->fields, is_word, &ir::Field::type);
    });
  }

  /// NVIDIA's compiler keeps a struct's bytes in a register each, and packs them anew for each use
  /// as a word. It keeps a union with a word whole.
  std::string vector_definition(const ir::Type* vector, bool is_word) const {
    std::string fields;
    for (unsigned lane = 0; lane < std::bit_ceil(vector->lanes()); ++lane) {
      fields += (lane == 0 ? " " : ", ") +
                lane_names(vector, std::array{static_cast<std::uint8_t>(lane)});
    }
    std::string plain = formatted("struct __attribute__((aligned({}))) {} {{ {}{}; }};\n",
                                  vector->alignment(), type(vector), type(vector->element), fields);
    if (!is_word) return plain;
    // NVRTC 12.0 has no anonymous structs.
    return formatted(
        "#if defined(__CUDACC_VER_MAJOR__) && __CUDACC_VER_MAJOR__ < 13\n{}#else\n"
        "union {} {{ struct {{ {}{}; }}; uint word; }};\n#endif\n",
        plain, type(vector), type(vector->element), fields);
  }

  /// The host decides the sign of C++'s `char` and the width of its `long`.
  std::string number_type(const ir::Type* number) const override {
    if (number->is_scalar() && number->is(Scalar::i8)) return "signed char";
    if (number->is_scalar() && number->is(Scalar::i64)) return "long long";
    return storage_name(number);
  }

  std::string qualifier_words(ir::Qualifiers qualifiers) const override {
    const std::string words =
        qualifiers.is_const || qualifiers.space == ir::Space::constant ? "const " : "";
    return qualifiers.is_volatile ? words + "volatile " : words;
  }

  bool has_generic_pointers() const override { return true; }
};

}  // namespace

std::unique_ptr<Syntax> cpp_syntax(const Namer& names) {
  return std::make_unique<CppSyntax>(names);
}

}  // namespace koine::compiler
