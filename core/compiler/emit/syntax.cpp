#include "compiler/emit/syntax.hpp"

#include "support/formatted.hpp"

namespace koine::compiler {

std::string Syntax::declarator(const ir::Type* type, ir::Qualifiers qualifiers,
                               std::string name) const {
  if (type->is_array()) {
    if (name.starts_with('*')) name = "(" + name + ")";
    return declarator(type->element, qualifiers,
                      type->count == 0 ? name + "[]" : formatted("{}[{}]", name, type->count));
  }
  const std::string words = qualifier_words(qualifiers);
  // Without generic pointers, `tag_generic_pointers` has made integers of them.
  const bool is_tagged = type->is_generic_pointer() && !has_generic_pointers();
  if (type->is_pointer() && !is_tagged)
    return declarator(type->element, type->pointee, "*" + words + name);

  const std::string base = is_tagged           ? "ulong"
                           : type->is_record() ? names_.of(type->record)
                           : type->is_void()   ? "void"
                                               : number_type(type);
  return words + base + (name.empty() ? "" : " ") + name;
}

std::string Syntax::storage_name(const ir::Type* number) {
  std::string name = ir::type_name(number);
  return number->is_half() ? name.replace(0, std::string_view{"half"}.size(), "ushort") : name;
}

std::string Syntax::lane_names(const ir::Type* vector, std::span<const std::uint8_t> lanes) {
  const bool has_letters = vector->lanes() <= 4;
  std::string text = has_letters ? "" : "s";
  for (const std::uint8_t lane : lanes) text += (has_letters ? "xyzw" : "0123456789abcdef")[lane];
  return text;
}

}  // namespace koine::compiler
