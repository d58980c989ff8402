#include "compiler/describe_kernel.hpp"

#include <set>

namespace koine::compiler {
namespace {

class SignatureBuilder {
 public:
  Signature describe(const ir::Function& kernel) && {
    signature_.name = kernel.name;
    signature_.required_group_size = kernel.required_group_size;
    signature_.required_sub_group_size = kernel.required_sub_group_size;
    signature_.attributes = kernel.attributes;
    signature_.needs_uniform_groups = kernel.needs_uniform_groups;
    for (const ir::Variable* parameter : kernel.parameters) {
      signature_.parameters.push_back(describe(*parameter));
    }
    return std::move(signature_);
  }

 private:
  Parameter describe(const ir::Variable& variable) {
    const ir::Type* type = variable.type;
    Parameter parameter = variable.declared_as.value_or(Parameter{});
    parameter.name = variable.name;
    if (variable.packet != nullptr) parameter.type = describe(variable.packet);
    if (parameter.kind != Parameter::Kind::value) return parameter;
    parameter.type = describe((type->is_pointer() ? type->element : type)->innermost());
    if (!type->is_pointer()) return parameter;
    parameter.kind = type->pointee.space == ir::Space::local ? Parameter::Kind::local_pointer
                     : type->pointee.space == ir::Space::constant
                         ? Parameter::Kind::constant_pointer
                         : Parameter::Kind::global_pointer;
    parameter.is_const = type->pointee.is_const;
    parameter.is_volatile = type->pointee.is_volatile;
    parameter.is_restrict = variable.is_restrict;
    return parameter;
  }

  Type describe(const ir::Type* type) {
    Type described{
        .name = ir::type_name(type), .size = type->size(), .alignment = type->alignment()};
    if (type->is_number()) {
      described.kind = Type::Kind::number;
      described.scalar = type->scalar;
      described.lanes = type->lanes();
    } else if (type->is_pointer()) {
      described.kind = Type::Kind::pointer;
    } else if (type->is_record() && type->record->is_complete) {
      described.kind = Type::Kind::record;
      if (described_.insert(type->record).second) add_record(described, *type->record);
    }
    return described;
  }

  void add_record(const Type& type, const ir::Record& source) {
    Record record{type, source.is_union};
    for (const ir::Field& field : source.fields) {
      record.fields.push_back({field.name, describe(field.type->innermost()), field.offset});
      for (const ir::Type* array = field.type; array->is_array(); array = array->element) {
        record.fields.back().extents.push_back(array->count);
      }
    }
    signature_.records.push_back(std::move(record));
  }

  Signature signature_;
  std::set<const ir::Record*> described_;
};

}  // namespace

Signature describe_kernel(const ir::Function& kernel) {
  return SignatureBuilder{}.describe(kernel);
}

}  // namespace koine::compiler
