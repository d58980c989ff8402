// Functions of C++ and their calls. `this` comes first, then the address for a pinned result, then
// the arguments, of which a pinned one is passed by its address and destroyed by the caller.

#include <clang/AST/RecordLayout.h>

#include "compiler/frontend/importer.hpp"
#include "compiler/frontend/record_parts.hpp"
#include "compiler/ir/query.hpp"

namespace koine::compiler {

void Importer::declare_parameters(const clang::FunctionDecl* definition, ir::Function& function) {
  const clang::SourceLocation where = definition->getLocation();
  const auto add_address = [&](const std::string& name, const ir::Type* pointer) {
    ir::Variable* parameter = program_.add_parameter(function, name, pointer);
    parameter->origin = origin_;
    return ir::value_of(parameter);
  };
  const auto add_pinned = [&](const std::string& name, clang::QualType pinned) {
    return ir::dereference(
        add_address(name, types_.pointer(type(pinned, where), {ir::Space::generic})));
  };
  if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(definition);
      method && method->isInstance())
    frame_.self = add_address("self", type(method->getThisType(), where));
  if (is_pinned(definition->getReturnType()))
    frame_.result = add_pinned("result", definition->getReturnType());

  const bool is_kernel = function.role == ir::Function::Role::kernel;
  for (const clang::ParmVarDecl* parameter : definition->parameters()) {
    if (is_kernel && is_cpp_) check_kernel_parameter(parameter);
    if (is_pinned(parameter->getType())) {
      const std::string name =
          parameter->getName().empty() ? "unnamed" : parameter->getNameAsString();
      frame_.aliases.emplace(parameter, add_pinned(name, parameter->getType()));
      continue;
    }
    function.parameters.push_back(variable(parameter));
    if (is_kernel) describe_parameter(parameter, *function.parameters.back());
  }
}

ir::Block Importer::cpp_body(const clang::FunctionDecl* definition) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(definition);
  if (method != nullptr && method->getParent()->isLambda() && method->isInstance() &&
      method->getOverloadedOperator() == clang::OO_Call) {
    llvm::DenseMap<const clang::ValueDecl*, clang::FieldDecl*> captures;
    clang::FieldDecl* outer_this = nullptr;
    method->getParent()->getCaptureFields(captures, outer_this);
    const ir::Expression closure = ir::dereference(frame_.self.value());
    for (const auto& [captured, field] : captures) {
      ir::Expression held = field_of(closure, field);
      if (field->getType()->isReferenceType()) held = ir::dereference(ir::load(std::move(held)));
      frame_.aliases.emplace(captured, std::move(held));
    }
    if (outer_this != nullptr) {
      ir::Expression held = field_of(closure, outer_this);
      frame_.self = held.type->is_pointer() ? ir::load(std::move(held))
                                            : ir::address_of(types_, std::move(held));
    }
  }

  ir::Block body;
  if (const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(definition))
    initialize_parts(constructor, body);
  if (const auto* destructor = llvm::dyn_cast<clang::CXXDestructorDecl>(definition))
    destroy_parts_on_exit(destructor->getParent());
  std::ranges::move(block(definition->getBody()), std::back_inserter(body));
  close_scope(0, body);
  return body;
}

void Importer::initialize_parts(const clang::CXXConstructorDecl* constructor, ir::Block& into) {
  for (const clang::CXXCtorInitializer* each : constructor->inits()) {
    ir::Expression part = ir::dereference(frame_.self.value());
    if (each->isBaseInitializer()) {
      part = base_of(std::move(part), constructor->getParent(), {each->getBaseClass(), 0});
    } else if (each->isMemberInitializer()) {
      part = field_of(std::move(part), each->getMember());
    } else if (each->isIndirectMemberInitializer()) {
      for (const clang::NamedDecl* link : each->getIndirectMember()->chain())
        part = field_of(std::move(part), llvm::cast<clang::FieldDecl>(link));
    }
    append_construction(part, each->getInit(), into);
  }
}

void Importer::destroy_parts_on_exit(const clang::CXXRecordDecl* owner) {
  if (owner->isUnion()) return;
  const ir::Expression whole = ir::dereference(frame_.self.value());
  const auto add = [&](const ir::Expression& part, clang::QualType type) {
    if (type.isDestructedType() == clang::QualType::DK_none) return;
    ir::Expression ending = destruction(part, type, owner->getLocation());
    frame_.cleanups.push_back({std::move(ending)});
  };
  for (const clang::CXXBaseSpecifier& base : owner->bases())
    add(base_of(whole, owner, base.getType()), base.getType());
  for (const clang::FieldDecl* field : owner->fields()) {
    if (!field->isAnonymousStructOrUnion() || !field->getType()->isUnionType())
      add(field_of(whole, field), field->getType());
  }
}

ir::Expression Importer::base_of(ir::Expression object, const clang::CXXRecordDecl* derived,
                                 clang::QualType base) {
  const clang::CharUnits offset =
      context_.getASTRecordLayout(derived).getBaseClassOffset(base->getAsCXXRecordDecl());
  return part_at(std::move(object), offset.getQuantity(), type(base, derived->getLocation()));
}

/// `result` is the place for a pinned result.
ir::Expression Importer::cpp_call(const clang::CallExpr* source, Use use,
                                  const std::optional<ir::Expression>& result) {
  const clang::Expr* named = source->getCallee()->IgnoreParenImpCasts();
  if (const auto* ending = llvm::dyn_cast<clang::CXXPseudoDestructorExpr>(named))
    return ir::convert(types_.void_type(), discarded(ending->getBase()));
  const clang::FunctionDecl* callee = source->getDirectCallee();
  if (callee == nullptr) {
    refuse(source->getExprLoc(),
           "calls through pointers are outside Koine's dialect: pass a lambda to a template");
  }
  if (is_builtin(callee) && !result) return call(source);
  // It may be recursive, which is fine if it never runs. Floats are left to the device's rounding.
  if (callee->isConstexpr() && source->isPRValue() &&
      source->getType()->isIntegralOrEnumerationType()) {
    if (auto known = folded(source)) return std::move(*known);
  }

  llvm::ArrayRef<const clang::Expr*> arguments{source->getArgs(), source->getNumArgs()};
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(callee);
  const auto* infix = llvm::dyn_cast<clang::CXXOperatorCallExpr>(source);
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(named);
  const clang::Expr* owner = member != nullptr ? member->getBase() : nullptr;
  if (method != nullptr && infix != nullptr) {
    owner = arguments.front();
    arguments = arguments.drop_front();
  }
  const auto owner_address = [&] {
    return member && member->isArrow() ? value(owner) : address(owner);
  };
  if (method != nullptr && method->isTrivial()) {
    if (arguments.empty()) return ir::convert(types_.void_type(), discarded(owner));
    return trivial_assignment(ir::dereference(owner_address()), arguments[0], use);
  }

  Steps steps;
  std::vector<ir::Expression> hidden;
  if (method != nullptr && method->isInstance()) {
    hidden.push_back(owner_address());
  } else if (owner != nullptr) {
    steps.push_back(discarded(owner));
  }
  if (result) hidden.push_back(ir::address_of(types_, *result));
  ir::Expression called = user_call(callee, std::move(hidden), arguments, source->getExprLoc());
  // As with numbers, the right side of an assignment comes first.
  if (infix != nullptr && infix->isAssignmentOp() &&
      !std::ranges::all_of(called.operands, ir::is_repeatable)) {
    called.operands.back() =
        ir::saved(program_, *current_, std::move(called.operands.back()), steps);
  }
  called = ir::after(std::move(steps), std::move(called));
  if (result) return called;
  return as_declared_here(
      source, source->isGLValue() ? ir::dereference(std::move(called)) : std::move(called));
}

ir::Expression Importer::trivial_assignment(ir::Expression target, const clang::Expr* source,
                                            Use use) {
  // `*&place` is the place, and passes see more in that.
  if (target[0].is<ir::AddressOf>()) target = target[0].take(0);
  ir::Expression given = value(source);
  if (use != Use::object && !lends_padding(source->getType()))
    return ir::assign(std::move(target), std::move(given));
  Steps steps;
  given = ir::saved(program_, *current_, std::move(given), steps);
  ir::pin(program_, *current_, target, steps);
  store(target, source->getType(), std::move(given), steps);
  return after_steps(std::move(steps), std::move(target));
}

ir::Expression Importer::argument(const clang::Expr* source, const clang::ParmVarDecl* parameter) {
  if (parameter->getType()->isReferenceType()) return address(source);
  return is_pinned(parameter->getType()) ? ir::address_of(types_, temporary(source))
                                         : value(source);
}

ir::Expression Importer::placement_new(const clang::CXXNewExpr* source) {
  const clang::FunctionDecl* allocator = source->getOperatorNew();
  if (source->isArray() || source->passAlignment() || source->shouldNullCheckAllocation()) {
    refuse(source->getExprLoc(),
           "Koine has 'new' only for one object, through an 'operator new' of your own that is not "
           "'noexcept' and takes no alignment");
  }
  const ir::Type* pointer = type_of(source);
  std::vector<ir::Expression> operands = ir::list(ir::constant(
      types_.scalar(Scalar::u64), static_cast<std::int64_t>(pointer->element->size())));
  for (const clang::Expr* given : source->placement_arguments())
    operands.push_back(
        argument(given, allocator->getParamDecl(static_cast<unsigned>(operands.size()))));
  Steps steps;
  ir::Expression room = ir::saved(
      program_, *current_,
      ir::convert(pointer, user_call(allocator, std::move(operands), {}, source->getExprLoc())),
      steps);
  if (source->hasInitializer())
    construct(writable(ir::dereference(room)), source->getInitializer(), steps);
  return ir::after(std::move(steps), std::move(room));
}

}  // namespace koine::compiler
