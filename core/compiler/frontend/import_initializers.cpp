#include "compiler/frontend/importer.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/limits.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

/// It leaves some part as an earlier initialiser has set it.
bool keeps_earlier_part(const clang::Expr* source) {
  const auto* list = llvm::dyn_cast_or_null<clang::InitListExpr>(source);
  if (list == nullptr) return llvm::isa_and_present<clang::NoInitExpr>(source);
  return keeps_earlier_part(list->getArrayFiller()) ||
         llvm::any_of(list->inits(), keeps_earlier_part);
}

}  // namespace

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
  if (const auto* update = llvm::dyn_cast<clang::DesignatedInitUpdateExpr>(source);
      update != nullptr && type->is_array())
    return overridden_text(update, is_static);
  if (is_static && llvm::isa<clang::DesignatedInitUpdateExpr>(source)) {
    refuse(source->getBeginLoc(),
           "this overrides part of a compound literal, which is outside Koine's dialect in a "
           "static variable: use plain braces");
  }
  if (const auto* list = llvm::dyn_cast<clang::InitListExpr>(source->IgnoreParens())) {
    return initializer_list(list, is_static);
  }
  return ir::convert(type, value(source));
}

void Importer::count_elements(std::uint64_t count, clang::SourceLocation where) {
  initializer_elements_ += count;
  if (initializer_elements_ <= limits::initializer_elements) return;
  refuse(where, formatted("initialisers have more than {} elements, which is Koine's limit: pass "
                          "the data in a buffer",
                          limits::initializer_elements));
}

ir::Expression Importer::initializer_list(const clang::InitListExpr* source, bool is_static) {
  const ir::Type* type = type_of(source);
  const Nesting nesting{*this, block_depth_, limits::block_depth, source->getBeginLoc(), "braces"};
  for (const clang::Expr* part : source->inits()) {
    if (part != nullptr && has_no_size(part->getType()) && part->HasSideEffects(context_)) {
      refuse(part->getBeginLoc(),
             "this has side effects but initialises an object of no size, which is outside "
             "Koine's dialect: make it a statement of its own");
    }
  }
  if (source->getNumInits() == 0 || has_no_size(source->getType())) return ir::zero(type);
  if (source->isTransparent() || source->isStringLiteralInit() || type->is_scalar() ||
      type->is_pointer()) {
    return initializer(source->getInit(0), type, is_static);
  }
  count_elements(source->getNumInits(), source->getBeginLoc());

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

/// As in `{.inner = other, .inner.x = 1}`, where the rest of `inner` keeps the value of `other`.
ir::Expression Importer::overridden(const clang::DesignatedInitUpdateExpr* source) {
  const ir::Type* type = type_of(source);
  ir::Variable* whole = program_.add_temporary(*current_, "overridden", type);
  auto steps =
      ir::list(ir::assign(ir::place_of(whole), initializer(source->getBase(), type, false)));
  override_parts(ir::place_of(whole), source->getUpdater(), steps);
  return ir::after(std::move(steps), ir::value_of(whole));
}

/// As in `{.name = "ab", .name[1] = 'c'}`.
ir::Expression Importer::overridden_text(const clang::DesignatedInitUpdateExpr* source,
                                         bool is_static) {
  const ir::Type* type = type_of(source);
  ir::Expression text = initializer(source->getBase(), type, is_static);
  text.kind = ir::Aggregate{};
  const llvm::ArrayRef<clang::Expr*> changes = source->getUpdater()->inits();
  text.operands.resize(std::max(text.operands.size(), changes.size()), ir::zero(type->element));
  for (std::size_t i = 0; i < changes.size(); ++i) {
    if (changes[i] != nullptr && !keeps_earlier_part(changes[i]))
      text[i] = initializer(changes[i], type->element, is_static);
  }
  return text;
}

void Importer::override_parts(const ir::Expression& object, const clang::Expr* source,
                              std::vector<ir::Expression>& steps) {
  if (source == nullptr || llvm::isa<clang::NoInitExpr>(source) || has_no_size(source->getType()))
    return;
  const auto* list = llvm::dyn_cast<clang::InitListExpr>(source);
  const ir::Type* type = object.type;
  if (!keeps_earlier_part(list)) {
    ir::Expression given = initializer(source, type, false);
    if (!type->is_array()) return steps.push_back(ir::assign(object, std::move(given)));
    given = ir::boxed(program_, std::move(given));
    ir::Expression box =
        ir::dereference(ir::convert(types_.pointer(given.type, {}), ir::decay(types_, object)));
    return steps.push_back(ir::assign(std::move(box), std::move(given)));
  }
  if (!type->is_record()) {
    for (unsigned i = 0; i < list->getNumInits(); ++i) {
      override_parts(
          type->is_array()
              ? ir::index(ir::decay(types_, object), ir::constant(types_.scalar(Scalar::i32), i))
              : ir::swizzle(types_, object, std::array{static_cast<std::uint8_t>(i)}),
          list->getInit(i), steps);
    }
    return;
  }
  for (const clang::FieldDecl* field : list->getType()->getAsRecordDecl()->fields()) {
    if (type->record->is_union && field != list->getInitializedFieldInUnion()) continue;
    const unsigned position = type->record->is_union ? 0 : field->getFieldIndex();
    if (const auto number = field_number(field); number && position < list->getNumInits())
      override_parts(ir::member(object, *number), list->getInit(position), steps);
  }
}

ir::Expression Importer::characters(const clang::StringLiteral* literal, const ir::Type* array) {
  ir::Expression text = ir::node(ir::Aggregate{}, array);
  for (unsigned i = 0; i < literal->getLength() && i < array->count; ++i) {
    text.operands.push_back(ir::constant(array->element, literal->getCodeUnit(i)));
  }
  return text.operands.empty() ? ir::zero(array) : text;
}

}  // namespace koine::compiler
