// Clang refuses `flag ? a : b` for objects of one class unless both are in the same address space,
// and a temporary is in none. So it refuses `flag ? kept : make()`, which is everyday C++. Of two
// numbers in different spaces it makes a copy, so that a write to the result is lost. It has no
// hook there, so the linker's `--wrap` puts this function before its own.

#include <clang/Sema/Initialization.h>
#include <clang/Sema/Sema.h>

namespace koine::compiler {
namespace {

/// Two objects stay what they are, so that the result can be assigned to. Otherwise the result is a
/// copy anyway, which is made here.
void bring_into_one_space(clang::Sema& sema, clang::ExprResult& first, clang::ExprResult& second) {
  clang::ASTContext& context = sema.getASTContext();
  const clang::QualType one = first.get()->getType(), other = second.get()->getType();
  if (one.getAddressSpace() == other.getAddressSpace() ||
      !context.hasSameUnqualifiedType(one, other)) {
    return;
  }
  const auto can_be_generic = [](const clang::ExprResult& operand) {
    return operand.get()->isGLValue() && operand.get()->isOrdinaryOrBitFieldObject() &&
           operand.get()->getType().getAddressSpace() != clang::LangAS::opencl_constant;
  };
  const bool stay_objects = can_be_generic(first) && can_be_generic(second);
  // A constant number stays a value, which needs neither a definition nor a capture.
  const auto is_variable = [&](const clang::ExprResult& operand) {
    const clang::Expr& object = *operand.get();
    return !object.isTypeDependent() && !object.getType()->isArrayType() &&
           (object.isValueDependent() || !object.isEvaluatable(context));
  };
  if (!one->isRecordType() && !(stay_objects && is_variable(first) && is_variable(second))) return;
  for (clang::ExprResult* result : {&first, &second}) {
    clang::Expr* operand = result->get();
    const clang::QualType nowhere = context.removeAddrSpaceQualType(operand->getType());
    if (!operand->isGLValue()) {  // `Class{}` is private, though `make()` is not.
      *result = sema.ImpCastExprToType(operand, nowhere, clang::CK_AddressSpaceConversion);
      continue;
    }
    const clang::ExprResult moved =
        stay_objects
            ? sema.ImpCastExprToType(
                  operand, context.getAddrSpaceQualType(nowhere, clang::LangAS::opencl_generic),
                  clang::CK_AddressSpaceConversion, operand->getValueKind())
            : sema.PerformCopyInitialization(
                  clang::InitializedEntity::InitializeTemporary(nowhere.getUnqualifiedType()),
                  operand->getExprLoc(), operand);
    if (moved.isUsable()) *result = moved;
  }
}

}  // namespace

/// `Sema::CXXCheckConditionalOperands`, whose name for the linker CMake gives.
using ConditionalCheck = clang::QualType(clang::Sema&, clang::ExprResult&, clang::ExprResult&,
                                         clang::ExprResult&, clang::ExprValueKind&,
                                         clang::ExprObjectKind&, clang::SourceLocation);
ConditionalCheck check_as_clang_does __asm__("__real_" KOINE_CONDITIONAL_CHECK);
ConditionalCheck check_conditional __asm__("__wrap_" KOINE_CONDITIONAL_CHECK);

clang::QualType check_conditional(clang::Sema& sema, clang::ExprResult& condition,
                                  clang::ExprResult& first, clang::ExprResult& second,
                                  clang::ExprValueKind& value_kind,
                                  clang::ExprObjectKind& object_kind, clang::SourceLocation where) {
  bring_into_one_space(sema, first, second);
  return check_as_clang_does(sema, condition, first, second, value_kind, object_kind, where);
}

}  // namespace koine::compiler
