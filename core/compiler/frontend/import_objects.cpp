// The lives of C++ objects: how each is built in its place, and destroyed.

#include <llvm/Support/SaveAndRestore.h>

#include "compiler/frontend/importer.hpp"
#include "compiler/frontend/record_parts.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/limits.hpp"

namespace koine::compiler {
namespace {

/// The initialiser that `source` merely wraps; null if it does something of its own.
const clang::Expr* wrapped_by(const clang::Expr* source) {
  using llvm::dyn_cast;
  if (const auto* brackets = dyn_cast<clang::ParenExpr>(source)) return brackets->getSubExpr();
  if (const auto* bound = dyn_cast<clang::CXXBindTemporaryExpr>(source)) return bound->getSubExpr();
  if (const auto* known = dyn_cast<clang::ConstantExpr>(source)) return known->getSubExpr();
  if (const auto* usual = dyn_cast<clang::CXXDefaultArgExpr>(source)) return usual->getExpr();
  if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(source))
    return literal->getInitializer();
  if (const auto* list = dyn_cast<clang::InitListExpr>(source))
    return list->isTransparent() || list->isStringLiteralInit() ? list->getInit(0) : nullptr;
  const auto* cast = dyn_cast<clang::CastExpr>(source);
  if (cast == nullptr || cast->getType()->isScalarType() || cast->isGLValue()) return nullptr;
  const bool keeps_object =
      llvm::is_contained({clang::CK_NoOp, clang::CK_ConstructorConversion,
                          clang::CK_UserDefinedConversion, clang::CK_AddressSpaceConversion},
                         cast->getCastKind());
  return keeps_object ? cast->getSubExpr() : nullptr;
}

bool copies_bytes(const clang::CXXConstructExpr& source) {
  return source.getConstructor()->isTrivial() && source.getNumArgs() == 1;
}

bool has_destructor(clang::QualType type) {
  return type.isDestructedType() != clang::QualType::DK_none;
}

}  // namespace

bool Importer::is_built_in_place(const clang::Expr* source) {
  const clang::QualType built = source->getType();
  if (source->isGLValue() || (!built->isRecordType() && !built->isArrayType())) return false;
  if (is_pinned(context_.getBaseElementType(built))) return true;
  // Only bare braces and text can be an array's value.
  if (built->isArrayType() &&
      !llvm::isa<clang::InitListExpr, clang::StringLiteral, clang::ImplicitValueInitExpr>(source)) {
    return true;
  }
  if (const clang::Expr* inner = wrapped_by(source)) return is_built_in_place(inner);
  if (const auto* full = llvm::dyn_cast<clang::FullExpr>(source))
    return is_built_in_place(full->getSubExpr());
  if (const auto* constructed = llvm::dyn_cast<clang::CXXConstructExpr>(source))
    return !copies_bytes(*constructed);
  if (const auto* choice = llvm::dyn_cast<clang::ConditionalOperator>(source))
    return is_built_in_place(choice->getTrueExpr()) || is_built_in_place(choice->getFalseExpr());
  if (const auto* comma = llvm::dyn_cast<clang::BinaryOperator>(source))
    return comma->isCommaOp() && is_built_in_place(comma->getRHS());
  const auto* list = llvm::dyn_cast<clang::InitListExpr>(source);
  if (list == nullptr) {
    return llvm::isa<clang::LambdaExpr, clang::CXXInheritedCtorInitExpr, clang::CXXDefaultInitExpr>(
        source);
  }
  if (list->hasArrayFiller() && !llvm::isa<clang::ImplicitValueInitExpr>(list->getArrayFiller()))
    return true;
  if (const clang::CXXRecordDecl* owner = built->getAsCXXRecordDecl()) {
    const auto is_plain = [&](const clang::FieldDecl* field) {
      return !field->getType()->isReferenceType() &&
             field_number(field) == std::optional{field->getFieldIndex()};
    };
    if (owner->getNumBases() != 0 || !llvm::all_of(owner->fields(), is_plain)) return true;
  }
  return llvm::any_of(list->inits(), [&](const clang::Expr* part) {
    return llvm::isa<clang::CXXDefaultInitExpr>(part) || is_built_in_place(part);
  });
}

void Importer::construct(const ir::Expression& object, const clang::Expr* source, Steps& steps) {
  using llvm::dyn_cast;
  const Nesting nesting{*this, chain_depth_, limits::chain_depth, source->getExprLoc(),
                        "initialisers"};
  const auto apart = [&](const clang::Expr* inner) {
    Steps own;
    construct(object, inner, own);
    return in_sequence(std::move(own));
  };
  if (const auto* usual = dyn_cast<clang::CXXDefaultInitExpr>(source)) {
    const llvm::SaveAndRestore of_its_class{frame_.self,
                                            frame_.aggregate ? frame_.aggregate : frame_.self};
    return construct(object, usual->getExpr(), steps);
  }
  if (const auto* full = dyn_cast<clang::ExprWithCleanups>(source))
    return steps.push_back(full_expression([&] { return apart(full->getSubExpr()); }));
  // Only a reference is initialised with an object and not with its value.
  if (source->isGLValue() && object.type->is_pointer())
    return steps.push_back(ir::assign(object, ir::convert(object.type, address(source))));
  if (!object.type->is_array() && !is_built_in_place(source))
    return store(object, source->getType(), initializer(source, object.type, false), steps);

  if (const clang::Expr* inner = wrapped_by(source)) return construct(object, inner, steps);
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(source)) {
    ir::Expression test = condition(choice->getCond());
    ir::Expression then = apart(choice->getTrueExpr());
    steps.push_back(
        ir::conditional(std::move(test), std::move(then), apart(choice->getFalseExpr())));
  } else if (const auto* comma = dyn_cast<clang::BinaryOperator>(source)) {
    steps.push_back(discarded(comma->getLHS()));
    construct(object, comma->getRHS(), steps);
  } else if (object.type->is_array()) {
    construct_array(object, source, steps);
  } else if (const auto* constructed = dyn_cast<clang::CXXConstructExpr>(source)) {
    run_constructor(object, constructed, steps);
  } else if (const auto* list = dyn_cast<clang::InitListExpr>(source)) {
    construct_aggregate(object, list, steps);
  } else if (const auto* called = dyn_cast<clang::CallExpr>(source)) {
    steps.push_back(cpp_call(called, Use::effects, object));
  } else if (const auto* lambda = dyn_cast<clang::LambdaExpr>(source)) {
    for (const auto& [field, capture] :
         llvm::zip(lambda->getLambdaClass()->fields(), lambda->capture_inits()))
      construct(field_of(object, field), capture, steps);
  } else if (const auto* inherited = dyn_cast<clang::CXXInheritedCtorInitExpr>(source)) {
    std::vector<ir::Expression> operands = ir::values_of(current_->parameters);
    operands[0] = ir::address_of(types_, object);
    steps.push_back(
        user_call(inherited->getConstructor(), std::move(operands), {}, source->getExprLoc()));
  } else if (llvm::isa<clang::ImplicitValueInitExpr>(source)) {
    store(object, source->getType(), ir::zero(object.type), steps);
  } else {
    refuse(
        source->getExprLoc(),
        "this way to make an object is outside Koine's dialect: call a constructor or a function");
  }
}

void Importer::run_constructor(const ir::Expression& object, const clang::CXXConstructExpr* source,
                               Steps& steps) {
  const clang::QualType built = context_.getBaseElementType(source->getType());
  if (copies_bytes(*source)) return store(object, built, value(source->getArg(0)), steps);
  if (source->requiresZeroInitialization()) store(object, built, ir::zero(object.type), steps);
  if (source->getConstructor()->isTrivial()) return;
  steps.push_back(user_call(source->getConstructor(), ir::list(ir::address_of(types_, object)),
                            {source->getArgs(), source->getNumArgs()}, source->getExprLoc()));
}

void Importer::construct_aggregate(const ir::Expression& object, const clang::InitListExpr* source,
                                   Steps& steps) {
  const clang::CXXRecordDecl* owner = source->getType()->getAsCXXRecordDecl();
  const llvm::SaveAndRestore<std::optional<ir::Expression>> in_braces{
      frame_.aggregate, ir::address_of(types_, object)};
  if (owner->isUnion()) store(object, source->getType(), ir::zero(object.type), steps);
  unsigned next = 0;
  for (const clang::CXXBaseSpecifier& base : owner->bases())
    construct(base_of(object, owner, base.getType()), source->getInit(next++), steps);
  for (const clang::FieldDecl* field : owner->fields()) {
    if (owner->isUnion() && field != source->getInitializedFieldInUnion()) continue;
    if (next < source->getNumInits())
      construct(field_of(object, field), source->getInit(next++), steps);
  }
}

void Importer::construct_array(const ir::Expression& array, const clang::Expr* source,
                               Steps& steps) {
  if (has_no_size(source->getType())) return;
  const ir::Type* index_type = types_.scalar(Scalar::i32);
  std::uint32_t given = 0;
  const auto next_element = [&] { return element_of(array, ir::constant(index_type, given++)); };
  std::vector<ir::Expression> arrays{array};
  const auto* copy = llvm::dyn_cast<clang::ArrayInitLoopExpr>(source);
  const auto* constructed = llvm::dyn_cast<clang::CXXConstructExpr>(source);
  const clang::Expr* rest = constructed;  // Null for zeros.
  if (const auto* list = llvm::dyn_cast<clang::InitListExpr>(source)) {
    for (const clang::Expr* part : list->inits()) construct(next_element(), part, steps);
    rest = list->getArrayFiller();
  } else if (const auto* text = llvm::dyn_cast<clang::StringLiteral>(source)) {
    for (ir::Expression& character : characters(text, array.type).operands)
      steps.push_back(ir::assign(next_element(), std::move(character)));
  } else if (copy != nullptr) {
    arrays.push_back(place(copy->getCommonExpr()->getSourceExpr()));
    rest = copy->getSubExpr();
  } else if (constructed != nullptr) {
    if (constructed->getConstructor()->isTrivial() && !constructed->requiresZeroInitialization())
      return;
  } else if (!llvm::isa<clang::ImplicitValueInitExpr>(source)) {
    refuse(source->getExprLoc(),
           "this way to make an array is outside Koine's dialect: use braces");
  }
  if (given == array.type->count) return;

  steps.push_back(
      for_each_element(arrays, given, [&](const auto& own, const auto& index, Steps& trip) {
        const ir::Expression element = element_of(own[0], index);
        frame_.element_index = index;
        if (copy != nullptr) frame_.aliases.emplace(copy->getCommonExpr(), own[1]);
        if (rest == nullptr) return trip.push_back(ir::assign(element, ir::zero(element.type)));
        // Clang has one expression for a whole array of any rank.
        if (constructed == nullptr || element.type->is_array())
          return construct(element, rest, trip);
        run_constructor(element, constructed, trip);
      }));
}

void Importer::store(const ir::Expression& object, clang::QualType type, ir::Expression value,
                     Steps& steps) {
  if (!lends_padding(type) || object.is<ir::Reference>())
    return steps.push_back(ir::assign(object, std::move(value)));
  const ir::Expression whole = ir::saved(program_, *current_, std::move(value), steps).take(0);
  const std::vector<RecordPart> parts = parts_of(*type->getAsRecordDecl());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].field == nullptr) continue;
    const ir::Type* part = object.type->record->fields[i].type;
    if (part->is_array()) part = program_.box_for(part);
    const auto offset = static_cast<std::int64_t>(parts[i].offset);
    steps.push_back(
        ir::assign(part_at(object, offset, part), ir::load(part_at(whole, offset, part))));
  }
}

ir::Expression Importer::destruction(const ir::Expression& object, clang::QualType type,
                                     clang::SourceLocation where) {
  if (const clang::ArrayType* array = context_.getAsArrayType(type)) {
    return for_each_element({object}, 0, [&](const auto& own, const auto& index, Steps& trip) {
      const auto last = static_cast<std::int64_t>(object.type->count - 1);
      ir::Expression from_end =
          ir::arithmetic(types_, ir::BinaryOp::subtract, ir::constant(index.type, last), index);
      trip.push_back(
          destruction(element_of(own[0], std::move(from_end)), array->getElementType(), where));
    });
  }
  return user_call(type->getAsCXXRecordDecl()->getDestructor(),
                   ir::list(ir::address_of(types_, object)), {}, where);
}

/// An expression can hold no loop, so this is a call of a function that has it. `action` is given
/// the arrays as that function sees them.
ir::Expression Importer::for_each_element(const std::vector<ir::Expression>& arrays,
                                          std::uint64_t first, const ElementAction& action) {
  ir::Function& helper = program_.add_function({.name = "for_each_element",
                                                .result = types_.void_type(),
                                                .origin = origin_,
                                                .where = current_->where});
  std::vector<ir::Expression> addresses;
  std::vector<ir::Expression> own;
  for (const ir::Expression& array : arrays) {
    addresses.push_back(ir::address_of(types_, array));
    own.push_back(ir::dereference(
        ir::value_of(program_.add_parameter(helper, "array", addresses.back().type))));
  }
  import_body(helper, [&] {
    ir::Variable* counter = program_.add_variable("i", types_.scalar(Scalar::i64));
    ir::Expression trip = full_expression([&] {
      Steps steps;
      action(own, ir::value_of(counter), steps);
      return in_sequence(std::move(steps));
    });
    ir::Statement loop = ir::count_up(types_, counter, arrays[0].type->count,
                                      {ir::evaluate(std::move(trip), helper.where)});
    loop.as<ir::Loop>()->start[0] =
        ir::declare(counter, ir::constant(counter->type, static_cast<std::int64_t>(first)));
    return ir::Block{std::move(loop)};
  });
  return ir::call(&helper, std::move(addresses));
}

ir::Expression Importer::element_of(const ir::Expression& array, ir::Expression index) {
  return ir::index(ir::decay(types_, array), std::move(index));
}

ir::Expression Importer::temporary(const clang::Expr* source, bool is_extended) {
  const ir::Type* type = type_of(source);
  if (!is_built_in_place(source)) return in_temporary(initializer(source, type, false));
  const ir::Expression object = ir::place_of(program_.add_temporary(*current_, "object", type));
  Steps steps;
  construct(object, source, steps);
  if (has_destructor(source->getType())) {
    ir::Variable* exists = program_.add_temporary(*current_, "exists", types_.scalar(Scalar::i32));
    steps.push_back(ir::assign(ir::place_of(exists), ir::constant(exists->type, 1)));
    ir::Expression ending = ir::conditional(
        ir::value_of(exists), destruction(object, source->getType(), source->getExprLoc()),
        in_sequence({}));
    frame_.temporaries.push_back({exists, std::move(ending), is_extended});
  }
  return after_steps(std::move(steps), object);
}

/// What `import` gives, followed by the end of the temporaries that it has made.
ir::Expression Importer::full_expression(const std::function<ir::Expression()>& import) {
  std::vector<Frame::Temporary> outer = std::exchange(frame_.temporaries, {});
  ir::Expression result = import();
  std::vector<Frame::Temporary> own = std::exchange(frame_.temporaries, std::move(outer));
  if (own.empty()) return result;

  Steps steps;
  for (const Frame::Temporary& each : own) {
    steps.push_back(ir::assign(ir::place_of(each.exists), ir::zero(each.exists->type)));
    if (each.is_extended) frame_.cleanups.push_back({each.destruction});
  }
  const bool is_place = ir::is_place(result);
  if (is_place) {
    ir::pin(program_, *current_, result, steps);
  } else if (result.type->is_void()) {
    steps.push_back(std::exchange(result, in_sequence({})));
  } else {
    result = ir::saved(program_, *current_, std::move(result), steps);
  }
  for (Frame::Temporary& each : llvm::reverse(own)) {
    if (!each.is_extended) steps.push_back(std::move(each.destruction));
  }
  return is_place ? after_steps(std::move(steps), std::move(result))
                  : ir::after(std::move(steps), std::move(result));
}

/// It has the type `void`.
ir::Expression Importer::in_sequence(Steps steps) {
  if (steps.size() == 1 && steps[0].type->is_void()) return std::move(steps[0]);
  return ir::after(std::move(steps), ir::nothing(types_, types_.void_type()));
}

}  // namespace koine::compiler
