// The expressions that C++ adds to C, or gives another meaning. A reference becomes a pointer.

#include <clang/AST/RecordLayout.h>

#include "compiler/frontend/importer.hpp"
#include "compiler/ir/query.hpp"

namespace koine::compiler {
namespace {

/// It gives a value in C, and an object in C++.
bool is_object_operator(const clang::Expr* source) {
  if (!source->isGLValue()) return false;
  if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(source))
    return binary->isAssignmentOp() || binary->isCommaOp();
  if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(source)) return unary->isPrefix();
  return llvm::isa<clang::AbstractConditionalOperator>(source);
}

ir::Expression referent_of(ir::Expression place, clang::QualType declared) {
  if (!declared->isReferenceType()) return place;
  return ir::dereference(ir::as_value(std::move(place)));
}

}  // namespace

std::optional<ir::Expression> Importer::cpp_expression(const clang::Expr* source, Use use) {
  using clang::Stmt;
  using llvm::cast;
  if (const auto* full = llvm::dyn_cast<clang::ExprWithCleanups>(source)) {
    const clang::Expr* inner = full->getSubExpr();
    return full_expression([&] {
      if (use == Use::effects) return discarded(inner);
      return use == Use::value ? value(inner) : expression(inner);
    });
  }
  if (is_built_in_place(source)) return temporary(source);
  if (is_object_operator(source)) {
    if (use == Use::object || source->getType()->isArrayType()) return operator_object(source);
    return std::nullopt;
  }
  if (const auto* converted = llvm::dyn_cast<clang::CastExpr>(source))
    return cpp_cast(converted, use);
  if (const auto* called = llvm::dyn_cast<clang::CallExpr>(source)) return cpp_call(called, use);

  switch (source->getStmtClass()) {
    case Stmt::CXXNullPtrLiteralExprClass:
    case Stmt::GNUNullExprClass:
    case Stmt::CXXScalarValueInitExprClass:
    case Stmt::ImplicitValueInitExprClass: return ir::nothing(types_, type_of(source));
    case Stmt::ArrayTypeTraitExprClass:
    case Stmt::CXXNoexceptExprClass:
    case Stmt::ExpressionTraitExprClass:
    case Stmt::SizeOfPackExprClass: return folded(source);
    case Stmt::ConstantExprClass: return source->isPRValue() ? folded(source) : std::nullopt;
    case Stmt::SubstNonTypeTemplateParmExprClass:
      return expression(cast<clang::SubstNonTypeTemplateParmExpr>(source)->getReplacement(), use);
    case Stmt::CXXDefaultArgExprClass:
      return expression(cast<clang::CXXDefaultArgExpr>(source)->getExpr(), use);
    case Stmt::CXXThisExprClass: return ir::convert(type_of(source), frame_.self.value());
    case Stmt::CXXNewExprClass: return placement_new(cast<clang::CXXNewExpr>(source));
    case Stmt::ArrayInitIndexExprClass:
      return ir::convert(type_of(source), frame_.element_index.value());
    case Stmt::CXXConstructExprClass:
    case Stmt::CXXTemporaryObjectExprClass:  // It only copies bytes, or it would be built in place.
      return value(cast<clang::CXXConstructExpr>(source)->getArg(0));
    case Stmt::MaterializeTemporaryExprClass: {
      const auto* object = cast<clang::MaterializeTemporaryExpr>(source);
      return temporary(object->getSubExpr(), object->getStorageDuration() == clang::SD_Automatic);
    }
    case Stmt::CompoundLiteralExprClass:
      if (source->getType()->isArrayType()) break;
      return initializer(cast<clang::CompoundLiteralExpr>(source)->getInitializer(),
                         type_of(source), false);
    case Stmt::InitListExprClass:
      if (!source->isGLValue()) break;
      return expression(cast<clang::InitListExpr>(source)->getInit(0), use);
    case Stmt::OpaqueValueExprClass:
      if (frame_.aliases.contains(source)) return frame_.aliases.at(source);
      break;
    case Stmt::DeclRefExprClass: {
      const auto* name = cast<clang::DeclRefExpr>(source);
      return named_object(name, name->getDecl(), name->isNonOdrUse());
    }
    case Stmt::MemberExprClass: {
      const auto* part = cast<clang::MemberExpr>(source);
      const auto* field = llvm::dyn_cast<clang::FieldDecl>(part->getMemberDecl());
      if (field == nullptr) {
        ir::Expression named = named_object(part, part->getMemberDecl(), part->isNonOdrUse());
        if (!part->getBase()->HasSideEffects(context_)) return named;
        Steps steps = ir::list(discarded(part->getBase()));
        return ir::is_place(named) ? after_steps(std::move(steps), std::move(named))
                                   : ir::after(std::move(steps), std::move(named));
      }
      if (!field->getType()->isReferenceType() && !field->isMutable()) break;
      ir::Expression owner =
          part->isArrow() ? ir::dereference(value(part->getBase())) : place(part->getBase());
      if (field->isMutable()) owner = writable(std::move(owner));
      return referent_of(field_of(std::move(owner), field), field->getType());
    }
    case Stmt::CXXDeleteExprClass:
    case Stmt::CXXStdInitializerListExprClass:
      refuse(source->getExprLoc(),
             "'delete' and 'std::initializer_list' are outside Koine's dialect: use variables and "
             "arrays");
    default: break;
  }
  return std::nullopt;
}

std::optional<ir::Expression> Importer::cpp_cast(const clang::CastExpr* source, Use use) {
  const clang::Expr* operand = source->getSubExpr();
  const auto as_other_type = [&] {
    return writable(part_at(ir::dereference(address(operand)), 0, type_of(source)));
  };
  switch (source->getCastKind()) {
    case clang::CK_ToVoid: return ir::convert(types_.void_type(), discarded(operand));
    case clang::CK_ConstructorConversion:
    case clang::CK_UserDefinedConversion: return expression(operand, use);
    case clang::CK_DerivedToBase:
    case clang::CK_UncheckedDerivedToBase:
    case clang::CK_BaseToDerived: return between_base_and_derived(source);
    case clang::CK_LValueBitCast: return as_other_type();
    case clang::CK_NoOp:
    case clang::CK_AddressSpaceConversion: {
      if (!source->isGLValue()) break;
      // A `reinterpret_cast` has this kind too, if it also changes the space.
      if (llvm::isa<clang::ExplicitCastExpr>(source) && type_of(source) != type_of(operand))
        return as_other_type();
      // The object keeps the space that it is known to be in, until its address is taken.
      ir::Expression object = expression(operand, use);
      if (!ir::is_place(object)) return object;
      ir::Qualifiers wanted = ir::qualifiers_of(object);
      const ir::Qualifiers stated = qualifiers(source->getType());
      if ((stated.is_const || !wanted.is_const) && (wanted.is_volatile || !stated.is_volatile))
        return object;
      wanted = {wanted.space, stated.is_const, stated.is_volatile};
      const ir::Type* pointer = types_.pointer(object.type, wanted);
      return ir::dereference(ir::convert(pointer, ir::address_of(types_, std::move(object))));
    }
    default: break;
  }
  return cast(source);
}

ir::Expression Importer::between_base_and_derived(const clang::CastExpr* source) {
  const clang::Expr* operand = source->getSubExpr();
  const bool is_pointer = source->getType()->isPointerType();
  const bool goes_down = source->getCastKind() == clang::CK_BaseToDerived;
  const auto class_of = [&](const clang::Expr* side) {
    return is_pointer ? side->getType()->getPointeeType() : side->getType();
  };
  const ir::Type* wanted = type(class_of(source), source->getExprLoc());
  ir::Expression given = is_pointer ? value(operand) : address(operand);
  const clang::CXXRecordDecl* derived =
      class_of(goes_down ? source : operand)->getAsCXXRecordDecl();
  std::int64_t offset = 0;
  for (const clang::CXXBaseSpecifier* step : source->path()) {
    const clang::CXXRecordDecl* base = step->getType()->getAsCXXRecordDecl();
    offset += context_.getASTRecordLayout(derived).getBaseClassOffset(base).getQuantity();
    derived = base;
  }
  const auto moved = [&](ir::Expression pointer) {
    return part_at(ir::dereference(std::move(pointer)), goes_down ? -offset : offset, wanted);
  };
  if (!is_pointer) return moved(std::move(given));

  const bool may_be_null = offset != 0 && source->getCastKind() != clang::CK_UncheckedDerivedToBase;
  Steps steps;
  if (may_be_null) given = ir::reusable(program_, *current_, std::move(given), steps);
  ir::Expression result = ir::convert(type_of(source), ir::address_of(types_, moved(given)));
  if (!may_be_null) return result;
  return ir::after(std::move(steps),
                   ir::conditional(std::move(given), std::move(result), ir::zero(type_of(source))));
}

ir::Expression Importer::operator_object(const clang::Expr* source) {
  Steps steps;
  if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(source)) {
    if (binary->isCommaOp()) {
      steps.push_back(discarded(binary->getLHS()));
      return after_steps(std::move(steps), place(binary->getRHS()));
    }
    ir::Expression right = ir::saved(program_, *current_, value(binary->getRHS()), steps);
    ir::Expression left = place(binary->getLHS());
    ir::pin(program_, *current_, left, steps);
    steps.push_back(combined(binary, type_of(source), left, std::move(right)));
    return after_steps(std::move(steps), std::move(left));
  }
  if (const auto* stepped = llvm::dyn_cast<clang::UnaryOperator>(source)) {
    ir::Expression change = unary(stepped);
    ir::pin(program_, *current_, change[0], steps);
    steps.push_back(change);
    return after_steps(std::move(steps), change.take(0));
  }
  const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(source);
  if (choice == nullptr) refuse(source->getExprLoc(), "write out both choices of '?:' here");
  ir::Expression test = condition(choice->getCond());
  ir::Expression then = address(choice->getTrueExpr());
  ir::Expression otherwise = address(choice->getFalseExpr());
  ir::Qualifiers common = qualifiers(source->getType());
  common.space = then.type->pointee.space;
  if (const ir::Space other = otherwise.type->pointee.space; other != common.space) {
    if (other == ir::Space::constant || common.space == ir::Space::constant) {
      refuse(source->getExprLoc(),
             "no pointer can lead to both a constant and a variable: choose between their values");
    }
    common.space = ir::Space::generic;
  }
  const ir::Type* pointer = types_.pointer(type_of(source), common);
  return ir::dereference(ir::conditional(std::move(test), ir::convert(pointer, std::move(then)),
                                         ir::convert(pointer, std::move(otherwise))));
}

ir::Expression Importer::named_object(const clang::Expr* source, const clang::ValueDecl* named,
                                      clang::NonOdrUseReason unused) {
  if (frame_.aliases.contains(named)) return frame_.aliases.at(named);
  if (const auto* binding = llvm::dyn_cast<clang::BindingDecl>(named))
    return expression(binding->getBinding());
  const auto* declared = llvm::dyn_cast<clang::VarDecl>(named);
  if (declared == nullptr) {
    if (const auto* enumerator = llvm::dyn_cast<clang::EnumConstantDecl>(named))
      return literal(clang::APValue{enumerator->getInitVal()}, type_of(source));
    refuse(source->getExprLoc(),
           "pointers to functions and to members are outside Koine's dialect: pass a lambda");
  }
  const clang::QualType type = declared->getType();
  if (type->isSamplerT() && declared->hasGlobalStorage() && declared->hasInit())
    return value(declared->getInit());
  if (unused == clang::NOUR_Constant) {
    if (auto known = known_object(declared)) return std::move(*known);
  }
  return as_declared_here(source, referent_of(ir::place_of(variable(declared)), type));
}

/// For its effects alone. C++ does not read an object that is named so.
ir::Expression Importer::discarded(const clang::Expr* source) {
  if (!is_cpp_) return value(source);
  ir::Expression result = expression(source, Use::effects);
  if (!ir::is_place(result)) return result;
  if (ir::is_repeatable(result)) return in_sequence({});
  return ir::convert(types_.void_type(),
                     ir::address_of(types_, std::move(ir::whole_object(result))));
}

ir::Expression Importer::address(const clang::Expr* source) {
  ir::Expression object = place(source);
  if (object.is<ir::Swizzle>())
    refuse(source->getExprLoc(), "a vector's lanes have no address: copy them to a variable first");
  return ir::address_of(types_, std::move(object));
}

/// The same place, reached after the steps.
ir::Expression Importer::after_steps(Steps steps, ir::Expression place) {
  ir::Expression& whole = ir::whole_object(place);
  whole = ir::dereference(ir::after(std::move(steps), ir::address_of(types_, std::move(whole))));
  return place;
}

/// The object of that type which begins so many bytes from the start of this one.
ir::Expression Importer::part_at(ir::Expression object, std::int64_t offset, const ir::Type* type) {
  const ir::Qualifiers outer = ir::qualifiers_of(object);
  ir::Expression start = ir::address_of(types_, std::move(object));
  if (offset != 0) {
    start = ir::arithmetic(
        types_, ir::BinaryOp::add,
        ir::convert(types_.pointer(types_.scalar(Scalar::u8), outer), std::move(start)),
        ir::constant(types_.scalar(Scalar::i64), offset));
  }
  return ir::dereference(ir::convert(types_.pointer(type, outer), std::move(start)));
}

ir::Expression Importer::writable(ir::Expression object) {
  ir::Qualifiers wanted = ir::qualifiers_of(object);
  if (!std::exchange(wanted.is_const, false)) return object;
  const ir::Type* pointer = types_.pointer(object.type, wanted);
  return ir::dereference(ir::convert(pointer, ir::address_of(types_, std::move(object))));
}

/// Of a reference, it is the pointer itself.
ir::Expression Importer::field_of(ir::Expression object, const clang::FieldDecl* field) {
  if (const auto number = field_number(field)) return ir::member(std::move(object), *number);
  return part_at(std::move(object), static_cast<std::int64_t>(context_.getFieldOffset(field) / 8),
                 type(field->getType(), field->getLocation()));
}

}  // namespace koine::compiler
