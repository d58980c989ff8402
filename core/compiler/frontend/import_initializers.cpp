#include "compiler/frontend/importer.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/limits.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {

std::optional<ir::Expression> Importer::folded(const clang::Expr* source) {
  clang::Expr::EvalResult result;
  if (!source->EvaluateAsRValue(result, context_, /*InConstantContext=*/true) ||
      result.HasSideEffects ||
      !(result.Val.isInt() || result.Val.isFloat() || result.Val.isVector())) {
    return std::nullopt;
  }
  return literal(result.Val, type_of(source));
}

ir::Expression Importer::literal(const clang::APValue& value, const ir::Type* type) {
  if (value.isInt()) return ir::constant(type, value.getInt().extOrTrunc(64).getSExtValue());
  if (value.isFloat()) {
    const llvm::APFloat& real = value.getFloat();
    if (type->is_half()) return ir::node(ir::Integer{real.bitcastToAPInt().getZExtValue()}, type);
    return ir::node(ir::Real{real.convertToDouble()}, type);
  }
  ir::Expression vector = ir::node(ir::Construct{}, type);
  for (unsigned lane = 0; lane < type->lanes(); ++lane) {
    vector.operands.push_back(literal(value.getVectorElt(lane), type->element));
  }
  return vector;
}

ir::Expression Importer::initializer(const clang::Expr* source, const ir::Type* type,
                                     bool is_static) {
  if (source == nullptr || llvm::isa<clang::ImplicitValueInitExpr, clang::NoInitExpr>(source)) {
    return ir::zero(type);
  }
  // Vendors' compilers differ in what they take for a constant, so they are given only literals.
  if (is_static && type->is_number()) {
    if (auto constant = folded(source->IgnoreImpCasts()); constant && constant->type == type) {
      return std::move(*constant);
    }
    if (auto constant = folded(source)) return std::move(*constant);
  }
  const clang::Expr* bare = source->IgnoreParenImpCasts();
  if (const auto* text = llvm::dyn_cast<clang::StringLiteral>(bare); text && type->is_array()) {
    return characters(text, type);
  }
  if (!type->is_pointer() && (is_static || type->is_array())) {
    if (const auto* compound = llvm::dyn_cast<clang::CompoundLiteralExpr>(bare)) {
      return initializer(compound->getInitializer(), type, is_static);
    }
    if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(bare)) {
      const auto* other = llvm::dyn_cast<clang::VarDecl>(name->getDecl());
      if (other != nullptr && other->hasInit()) return initializer(other->getInit(), type, true);
    }
  }
  if (const auto* list = llvm::dyn_cast<clang::InitListExpr>(source->IgnoreParens())) {
    return initializer_list(list, is_static);
  }
  return ir::convert(type, value(source));
}

ir::Expression Importer::initializer_list(const clang::InitListExpr* source, bool is_static) {
  const ir::Type* type = type_of(source);
  const Nesting nesting{*this, block_depth_, limits::block_depth, source->getBeginLoc(), "braces"};
  if (source->getNumInits() == 0 || context_.getTypeSizeInChars(source->getType()).isZero())
    return ir::zero(type);
  if (source->isTransparent() || source->isStringLiteralInit() || type->is_scalar() ||
      type->is_pointer()) {
    return initializer(source->getInit(0), type, is_static);
  }
  initializer_elements_ += source->getNumInits();
  if (initializer_elements_ > limits::initializer_elements) {
    refuse(source->getBeginLoc(), formatted("initialisers have more than {} elements, which is "
                                            "Koine's limit: pass the data in a buffer",
                                            limits::initializer_elements));
  }

  ir::Expression whole = ir::node(ir::Aggregate{}, type);
  whole.operands.reserve(source->getNumInits());
  unsigned lanes = 0;
  for (const clang::Expr* part : source->inits()) {
    if (part == nullptr) part = source->getArrayFiller();
    if (context_.getTypeSizeInChars(part->getType()).isZero()) continue;
    whole.operands.push_back(initializer(part, type_of(part), is_static));
    lanes += whole.operands.back().type->lanes();
  }
  if (type->is_vector()) {
    whole.kind = ir::Construct{};
    for (; lanes < type->lanes(); ++lanes) whole.operands.push_back(ir::zero(type->element));
    if (whole.operands.size() == 1) return whole.take(0);
  } else if (const clang::FieldDecl* chosen = source->getInitializedFieldInUnion()) {
    whole.kind = ir::Aggregate{field_number(chosen).value_or(0)};
  }
  if (type->is_record() && whole.operands.size() > type->record->fields.size()) {
    refuse(source->getBeginLoc(),
           "this initialises an array of no stated length, which is a compiler's extension and "
           "outside Koine's dialect: state its length");
  }
  return whole.operands.empty() ? ir::zero(type) : whole;
}

ir::Expression Importer::characters(const clang::StringLiteral* literal, const ir::Type* array) {
  ir::Expression text = ir::node(ir::Aggregate{}, array);
  for (unsigned i = 0; i < literal->getLength() && i < array->count; ++i) {
    text.operands.push_back(ir::constant(array->element, literal->getCodeUnit(i)));
  }
  return text.operands.empty() ? ir::zero(array) : text;
}

}  // namespace koine::compiler
