// What C++ works out while compiling: `constexpr` objects, and static variables' first values.

#include "compiler/frontend/linkage.hpp"
#include "compiler/frontend/record_parts.hpp"
#include "compiler/ir/query.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

bool is_all_zeros(const ir::Expression& value) {
  const std::optional<std::string> bytes = ir::bytes_of(value);
  return bytes && bytes->find_first_not_of('\0') == std::string::npos;
}

bool can_change(const clang::VarDecl& variable) {
  const clang::ASTContext& context = variable.getASTContext();
  const clang::QualType type = variable.getType();
  const clang::CXXRecordDecl* record = context.getBaseElementType(type)->getAsCXXRecordDecl();
  return (!type.isConstant(context) && !type->isReferenceType()) ||
         (record != nullptr && record->hasMutableFields());
}

}  // namespace

ir::Expression Importer::static_value(const clang::VarDecl* definition) {
  const clang::SourceLocation where = definition->getLocation();
  const clang::QualType declared = definition->getType();
  if (declared.isDestructedType() != clang::QualType::DK_none) {
    refuse(where,
           "a static variable with a destructor is outside Koine's dialect, since that would never "
           "run: make it a variable of the kernel");
  }
  const clang::Expr* source = definition->getAnyInitializer(definition);
  const auto* constructed = llvm::dyn_cast_or_null<clang::CXXConstructExpr>(source);
  if (source == nullptr || (constructed && constructed->getNumArgs() == 0 &&
                            constructed->getConstructor()->isTrivial())) {
    return ir::zero(type(declared, where));
  }
  if (const clang::APValue* known = definition->evaluateValue())
    return known_value(*known, declared, where);
  refuse(where, formatted("the first value of '{}' is no constant, and nothing runs before a "
                          "kernel: make what it calls 'constexpr', or set it in a kernel",
                          definition->getNameAsString()));
}

/// Refuses a variable of which there would be several copies.
void Importer::check_can_be_shared(const clang::VarDecl* definition) {
  if (!can_change(*definition)) return;
  if (linkage_.is_for_late_instance()) {
    refuse(definition->getLocation(),
           formatted("an instance that is built after its program cannot share '{}' with it: list "
                     "the instance with BuildOptions::instance, or with -koine-instance=",
                     definition->getNameAsString()));
  }
  const clang::GVALinkage linkage = context_.GetGVALinkageForVariable(definition);
  if (linkage_.has_several_units() && linkage != clang::GVA_Internal &&
      linkage != clang::GVA_StrongExternal) {
    refuse(definition->getLocation(),
           formatted("'{}' is inline or belongs to a template, and Koine cannot share that between "
                     "units: define a plain variable in one of them",
                     definition->getNameAsString()));
  }
}

/// For a use that only reads it. A lambda need not capture such a variable, and in `constant`
/// memory a vendor's compiler can see its value.
std::optional<ir::Expression> Importer::known_object(const clang::VarDecl* variable) {
  const bool has_value = variable->getAnyInitializer(variable) != nullptr;
  const clang::APValue* known = has_value ? variable->evaluateValue() : nullptr;
  if (known == nullptr) return std::nullopt;
  const clang::QualType declared = variable->getType();
  const clang::SourceLocation where = variable->getLocation();
  if (declared->isReferenceType()) return ir::dereference(known_value(*known, declared, where));
  const ir::Type* own = type(declared, where);
  if (own->is_number() || own->holds_pointers())
    return in_temporary(known_value(*known, declared, where));
  if (qualifiers(declared).space == ir::Space::constant) return std::nullopt;

  if (!constant_copies_.contains(variable)) {
    ir::Variable* copy =
        program_.add_variable({.name = variable->getNameAsString(),
                               .type = own,
                               .qualifiers = {.space = ir::Space::constant},
                               .is_static = true,
                               .initializer = known_value(*known, declared, where)});
    constant_copies_[variable] = copy;
  }
  return ir::place_of(constant_copies_[variable]);
}

ir::Expression Importer::known_value(const clang::APValue& value, clang::QualType clang_type,
                                     clang::SourceLocation where) {
  const ir::Type* own = type(clang_type, where);
  if (value.isInt() || value.isFloat() || value.isVector()) return literal(value, own);
  if (value.isLValue()) return known_address(value, own, where);
  if (value.isArray()) return known_array(value, clang_type, where);
  if (value.isUnion() && value.getUnionField() != nullptr) {
    const clang::FieldDecl* chosen = value.getUnionField();
    if (const auto number = field_number(chosen)) {
      return ir::node(ir::Aggregate{*number}, own,
                      known_value(value.getUnionValue(), chosen->getType(), where));
    }
  }
  if (!value.isStruct()) return ir::zero(own);

  const clang::CXXRecordDecl* owner = clang_type->getAsCXXRecordDecl();
  std::vector<ir::Expression> members;
  add_known_members(value, owner, where, members);
  if (members.empty()) return ir::zero(own);
  ir::Expression whole = ir::node(ir::Aggregate{}, own);
  auto next = members.begin();
  for (const RecordPart& part : parts_of(*owner)) {
    const ir::Type* wanted = own->record->fields[whole.operands.size()].type;
    whole.operands.push_back(part.field != nullptr ? std::move(*next++) : ir::zero(wanted));
  }
  return whole;
}

ir::Expression Importer::known_array(const clang::APValue& value, clang::QualType clang_type,
                                     clang::SourceLocation where) {
  const clang::QualType element = context_.getAsArrayType(clang_type)->getElementType();
  ir::Expression whole = ir::node(ir::Aggregate{}, type(clang_type, where));
  count_elements(value.getArrayInitializedElts(), where);
  for (unsigned i = 0; i < value.getArrayInitializedElts(); ++i)
    whole.operands.push_back(known_value(value.getArrayInitializedElt(i), element, where));
  if (value.hasArrayFiller()) {
    const ir::Expression filler = known_value(value.getArrayFiller(), element, where);
    if (!is_all_zeros(filler)) {
      count_elements(value.getArraySize() - whole.operands.size(), where);
      whole.operands.resize(value.getArraySize(), filler);
    }
  }
  return whole.operands.empty() ? ir::zero(whole.type) : whole;
}

/// In the order of `parts_of`.
void Importer::add_known_members(const clang::APValue& value, const clang::CXXRecordDecl* owner,
                                 clang::SourceLocation where,
                                 std::vector<ir::Expression>& members) {
  const clang::APValue unset;
  unsigned position = 0;
  for (const clang::CXXBaseSpecifier& base : owner->bases()) {
    add_known_members(value.isStruct() ? value.getStructBase(position++) : unset,
                      base.getType()->getAsCXXRecordDecl(), where, members);
  }
  for (const clang::FieldDecl* field : owner->fields()) {
    if (!takes_room(*field)) continue;
    members.push_back(
        known_value(value.isStruct() ? value.getStructField(field->getFieldIndex()) : unset,
                    field->getType(), where));
  }
}

ir::Expression Importer::known_address(const clang::APValue& value, const ir::Type* pointer,
                                       clang::SourceLocation where) {
  if (value.isNullPointer()) return ir::zero(pointer);
  const auto* named = llvm::dyn_cast_or_null<clang::VarDecl>(
      value.getLValueBase().dyn_cast<const clang::ValueDecl*>());
  const auto* text = llvm::dyn_cast_or_null<clang::StringLiteral>(
      value.getLValueBase().dyn_cast<const clang::Expr*>());
  if (named == nullptr && text == nullptr) {
    refuse(where,
           "this constant points to something that has no name, which is outside Koine's dialect: "
           "make that a variable");
  }
  ir::Expression whole = ir::place_of(named != nullptr ? variable(named) : string_constant(text));
  const ir::Type* pointee =
      pointer->element->is_void() ? types_.scalar(Scalar::u8) : pointer->element;
  return ir::convert(
      pointer, ir::address_of(types_, part_at(std::move(whole),
                                              value.getLValueOffset().getQuantity(), pointee)));
}

}  // namespace koine::compiler
