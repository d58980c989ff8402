#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>

#include "compiler/frontend/cpp_names.hpp"
#include "compiler/frontend/linkage.hpp"
#include "compiler/frontend/record_parts.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/limits.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

ir::Space space_of(clang::LangAS space) {
  switch (space) {
    case clang::LangAS::opencl_global: return ir::Space::global;
    case clang::LangAS::opencl_constant: return ir::Space::constant;
    case clang::LangAS::opencl_local: return ir::Space::local;
    case clang::LangAS::opencl_generic: return ir::Space::generic;
    default: return ir::Space::private_;
  }
}

/// The same for a struct in every unit that includes its header. What it points to is left open.
std::string description_of(const clang::RecordDecl* definition) {
  const clang::ASTContext& context = definition->getASTContext();
  const clang::ASTRecordLayout& layout = context.getASTRecordLayout(definition);
  std::string text = formatted("{} {} {} {} {{", definition->isUnion(), plain_name(*definition),
                               layout.getSize().getQuantity(), layout.getAlignment().getQuantity());
  for (const auto& [field, offset, size] : parts_of(*definition)) {
    if (field == nullptr) continue;
    const clang::QualType type = field->getType().getCanonicalType();
    const clang::RecordDecl* inner = context.getBaseElementType(type)->getAsRecordDecl();
    text += formatted("{} {} {} {};",
                      inner != nullptr ? description_of(inner) : spelling_in_any_version(type),
                      field->getNameAsString(), offset, size);
  }
  return text + "}";
}

/// The alignment nearest to `natural` that puts a field at `offset` after one that ends at `end`.
std::uint64_t alignment_for(std::uint64_t end, std::uint64_t offset, std::uint64_t natural) {
  std::uint64_t alignment = natural;
  while (offset % alignment != 0) alignment /= 2;
  while (ir::round_up(end, alignment) < offset) alignment *= 2;
  return alignment;
}

}  // namespace

const ir::Type* Importer::type_of(const clang::Expr* expression) {
  return type(expression->getType(), expression->getExprLoc());
}

const ir::Type* Importer::type(clang::QualType clang_type, clang::SourceLocation where) {
  const clang::Type* canonical = clang_type.getCanonicalType().getTypePtr();
  if (const ir::Type* known = known_types_.lookup(canonical)) return known;

  const Nesting nesting{*this, chain_depth_, limits::chain_depth, where, "types"};
  const ir::Type* imported = nullptr;
  if (const auto* builtin = llvm::dyn_cast<clang::BuiltinType>(canonical)) {
    imported = builtin_type(builtin, where);
  } else if (const auto* vector = llvm::dyn_cast<clang::VectorType>(canonical)) {
    const unsigned lanes = vector->getNumElements();
    if (llvm::is_contained({2U, 3U, 4U, 8U, 16U}, lanes)) {
      imported = types_.number(type(vector->getElementType(), where)->scalar, lanes);
    }
  } else if (llvm::isa<clang::PointerType, clang::ReferenceType>(canonical)) {
    const clang::QualType pointee = canonical->getPointeeType();
    ir::Qualifiers given = qualifiers(pointee);
    // Clang leaves the space out of some types that it makes for C++.
    if (is_cpp_ && !context_.getBaseElementType(pointee).hasAddressSpace())
      given.space = ir::Space::generic;
    imported = types_.pointer(type(pointee, where), given);
  } else if (const auto* array = llvm::dyn_cast<clang::ConstantArrayType>(canonical)) {
    // No vendor takes an array of no elements, and none of its elements can be used.
    imported = types_.array(type(array->getElementType(), where),
                            std::max<std::uint64_t>(array->getZExtSize(), 1));
  } else if (const auto* open = llvm::dyn_cast<clang::IncompleteArrayType>(canonical)) {
    imported = types_.array(type(open->getElementType(), where), 0);
  } else if (const auto* composite = llvm::dyn_cast<clang::RecordType>(canonical)) {
    imported = types_.record(record(composite->getDecl()));
  } else if (const auto* enumeration = llvm::dyn_cast<clang::EnumType>(canonical)) {
    if (enumeration->getDecl()->isComplete()) {
      imported = type(enumeration->getDecl()->getIntegerType(), where);
    }
  } else if (canonical->isPipeType()) {
    imported = types_.pointer(types_.scalar(Scalar::u64), {ir::Space::global});
  } else if (const auto* atomic = llvm::dyn_cast<clang::AtomicType>(canonical)) {
    imported = type(atomic->getValueType(), where);
  }
  if (imported == nullptr) {
    refuse(where, formatted("the type '{}' is outside Koine's dialect; docs/dialect.md lists the "
                            "types there are",
                            clang_type.getUnqualifiedType().getAsString()));
  }
  return known_types_[canonical] = imported;
}

const ir::Type* Importer::builtin_type(const clang::BuiltinType* builtin,
                                       clang::SourceLocation where) {
  switch (builtin->getKind()) {
    case clang::BuiltinType::Void: return types_.void_type();
    case clang::BuiltinType::NullPtr:
      return types_.pointer(types_.void_type(), {ir::Space::generic});
    case clang::BuiltinType::Bool: return types_.scalar(Scalar::boolean);
    case clang::BuiltinType::Half:
    case clang::BuiltinType::Float16: return types_.scalar(Scalar::f16);
    case clang::BuiltinType::Float: return types_.scalar(Scalar::f32);
    case clang::BuiltinType::Double: return types_.scalar(Scalar::f64);
    case clang::BuiltinType::OCLEvent:
    case clang::BuiltinType::OCLSampler: return types_.scalar(Scalar::u32);
    case clang::BuiltinType::OCLClkEvent:
    case clang::BuiltinType::OCLQueue:
    case clang::BuiltinType::OCLReserveID: return types_.scalar(Scalar::u64);
    default: break;
  }
  if (builtin->isImageType()) return image_type(builtin, where);
  if (!builtin->isInteger() || context_.getTypeSize(builtin) > 64) return nullptr;
  const auto bits = static_cast<unsigned>(context_.getTypeSize(builtin));
  return types_.scalar(ir::integer_scalar(bits, builtin->isSignedInteger()));
}

const ir::Record* Importer::record(const clang::RecordDecl* declaration) {
  if (const ir::Record* known = records_.lookup(declaration->getCanonicalDecl())) return known;
  // Such as `ndrange_t`, which the library must agree on.
  const bool is_shared = context_.getSourceManager()
                             .getFilename(declaration->getLocation())
                             .ends_with("opencl-c-base.h");
  ir::Record* own = nullptr;
  ir::Record*& imported = linkage_.has_several_units() && declaration->getDefinition() != nullptr
                              ? linkage_.record_like(description_of(declaration->getDefinition()))
                              : own;
  if (imported != nullptr) return records_[declaration->getCanonicalDecl()] = imported;
  imported = is_shared
                 ? program_.shared_record(plain_name(*declaration))
                 : program_.add_record({.name = linkage_.record_name(plain_name(*declaration))});
  imported->is_union = declaration->isUnion();
  records_[declaration->getCanonicalDecl()] = imported;
  declaration = declaration->getDefinition();
  if (declaration == nullptr) return imported;

  // A field may lead back here through a pointer, so the size comes first.
  const clang::ASTRecordLayout& layout = context_.getASTRecordLayout(declaration);
  imported->is_complete = true;
  imported->size = static_cast<std::uint64_t>(layout.getSize().getQuantity());
  imported->alignment = static_cast<std::uint64_t>(layout.getAlignment().getQuantity());
  if (imported->size == 0) {
    const std::uint64_t word = std::min<std::uint64_t>(imported->alignment, 8);
    const ir::Type* filler =
        types_.scalar(ir::integer_scalar(static_cast<unsigned>(8 * word), false));
    imported->append({.name = "unused", .type = types_.array(filler, imported->alignment / word)});
  }
  add_fields(declaration, *imported);
  return imported;
}

void Importer::add_fields(const clang::RecordDecl* definition, ir::Record& record) {
  if (const auto* owner = llvm::dyn_cast<clang::CXXRecordDecl>(definition);
      owner != nullptr && owner->getNumVBases() != 0) {
    refuse(owner->getLocation(), "virtual bases are outside Koine's dialect: inherit plainly");
  }
  std::uint64_t end = 0;
  for (const auto& [field, offset, size] : parts_of(*definition)) {
    if (offset < end) {
      refuse(field->getLocation(),
             "this lies in the padding of a [[no_unique_address]] member, which is outside Koine's "
             "dialect: keep that attribute for empty classes");
    }
    ir::Field imported{.name = "unused", .offset = offset};
    if (field == nullptr) {
      imported.type = types_.array(types_.scalar(Scalar::u8), size);
    } else {
      imported.name = field->getName().empty() ? "unnamed" : field->getNameAsString();
      imported.type = type(field->getType(), field->getLocation());
      imported.is_volatile = qualifiers(field->getType()).is_volatile;
    }
    imported.alignment =
        alignment_for(end, offset, std::min(imported.type->alignment(), record.alignment));
    end = record.is_union ? 0 : offset + imported.type->size();
    record.fields.push_back(std::move(imported));
  }
}

std::optional<std::uint32_t> Importer::field_number(const clang::FieldDecl* field) {
  if (!field_numbers_.contains(field)) {
    const std::vector<RecordPart> parts = parts_of(*field->getParent());
    for (std::uint32_t i = 0; i < parts.size(); ++i) {
      if (parts[i].field != nullptr && parts[i].field->getParent() == field->getParent())
        field_numbers_[parts[i].field] = i;
    }
  }
  return field_numbers_[field];
}

bool Importer::has_no_size(clang::QualType clang_type) const {
  return (clang_type->isRecordType() || clang_type->isConstantArrayType()) &&
         !clang_type->isIncompleteType() && context_.getTypeSizeInChars(clang_type).isZero();
}

/// How far `count` moves the operand: nowhere, if it is a pointer to objects of no size.
ir::Expression Importer::steps_of(const clang::Expr* pointer, ir::Expression count) {
  const clang::QualType type = pointer->getType();
  if (!type->isPointerType() || !count.type->is_integer() || !has_no_size(type->getPointeeType()))
    return count;
  ir::Expression none = ir::zero(count.type);
  if (ir::is_repeatable(count)) return none;
  return ir::after(ir::list(std::move(count)), std::move(none));
}

/// A typedef can lower its type's alignment, as for unaligned vector loads. Ours are resolved, so
/// such an object is reached as the member of a packed struct.
ir::Expression Importer::with_alignment_of(const clang::Expr* source, ir::Expression object) {
  const ir::Type* type = object.type;
  if (source->getType()->getAs<clang::TypedefType>() == nullptr || type->size() == 0) return object;
  const auto alignment =
      static_cast<std::uint64_t>(context_.getTypeAlignInChars(source->getType()).getQuantity());
  if (alignment >= type->alignment()) return object;

  const ir::Record* box =
      program_.add_record({.name = "Unaligned",
                           .is_complete = true,
                           .size = type->size(),
                           .alignment = alignment,
                           .fields = {{.name = "value", .type = type, .alignment = alignment}}});
  const ir::Type* pointer = types_.pointer(types_.record(box), ir::qualifiers_of(object));
  return ir::member(
      ir::dereference(ir::convert(pointer, ir::address_of(types_, std::move(object)))), 0);
}

/// What another unit has defined can have another type there: an array's length or a pointee may be
/// known to only one of the two.
ir::Expression Importer::as_declared_here(const clang::Expr* source, ir::Expression linked) {
  if (!linkage_.has_several_units() || source->getType()->isBlockPointerType()) return linked;
  const ir::Type* type = type_of(source);
  const auto refuse_types = [&](const std::string& own, const std::string& other) {
    refuse(source->getExprLoc(),
           formatted("this has the type '{}' here, but '{}' where it is defined", own, other));
  };
  if (const auto* name = linked.as<ir::Reference>(); name != nullptr && name->variable->is_static) {
    const auto is_constant = [](ir::Qualifiers given) {
      return given.space == ir::Space::constant;
    };
    const bool is_constant_here = is_constant(qualifiers(source->getType()));
    if (is_constant_here != is_constant(name->variable->qualifiers))
      refuse_types(is_constant_here ? "constant" : "global",
                   is_constant_here ? "global" : "constant");
  }
  if (type == linked.type) return linked;
  if (!can_be_linked(type, linked.type))
    refuse_types(linked_type_name(type), linked_type_name(linked.type));
  if (type->is_array() && type->element == linked.type->element) return linked;
  if (!ir::is_place(linked)) return as_linked(type, std::move(linked));
  const ir::Type* pointer = types_.pointer(type, ir::qualifiers_of(linked));
  return ir::dereference(ir::convert(pointer, ir::address_of(types_, std::move(linked))));
}

ir::Qualifiers Importer::qualifiers(clang::QualType clang_type) const {
  const clang::QualType element = context_.getBaseElementType(clang_type);
  return {space_of(element.getAddressSpace()), element.isConstQualified(),
          element.isVolatileQualified()};
}

}  // namespace koine::compiler
