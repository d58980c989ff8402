// The statements that C++ adds, and the destructors that run wherever a scope is left.

#include <clang/AST/DeclTemplate.h>

#include "compiler/frontend/importer.hpp"

namespace koine::compiler {
namespace {

/// The user has specialised `std::tuple_size` for the class or for its template.
bool is_like_tuple(const clang::CXXRecordDecl& record) {
  clang::ASTContext& context = record.getASTContext();
  const auto* space = context.getTranslationUnitDecl()
                          ->lookup(&context.Idents.get("std"))
                          .find_first<clang::NamespaceDecl>();
  if (space == nullptr) return false;
  const auto* size =
      space->lookup(&context.Idents.get("tuple_size")).find_first<clang::ClassTemplateDecl>();
  if (size == nullptr) return false;
  const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&record);
  const auto is_for_it = [&](const clang::ClassTemplateSpecializationDecl* own) {
    const clang::TemplateArgument& argument = own->getTemplateArgs()[0];
    if (!own->isExplicitSpecialization() || argument.getKind() != clang::TemplateArgument::Type)
      return false;
    const clang::QualType type = argument.getAsType();
    const auto* pattern = type->getAs<clang::TemplateSpecializationType>();
    return clang::declaresSameEntity(type->getAsCXXRecordDecl(), &record) ||
           (pattern != nullptr && instance != nullptr &&
            clang::declaresSameEntity(pattern->getTemplateName().getAsTemplateDecl(),
                                      instance->getSpecializedTemplate()));
  };
  llvm::SmallVector<clang::ClassTemplatePartialSpecializationDecl*> partial;
  size->getPartialSpecializations(partial);
  return llvm::any_of(size->specializations(), is_for_it) || llvm::any_of(partial, is_for_it);
}

}  // namespace

/// A statement with declarations of its own, as in `if (int n = count(); n > 0)`. Null heads are
/// passed over.
ir::Statement::Kind Importer::scoped(const clang::Stmt* source,
                                     std::initializer_list<const clang::Stmt*> heads,
                                     const std::function<ir::Statement::Kind()>& rest) {
  const std::size_t outer_objects = frame_.cleanups.size();
  ir::Block scope;
  for (const clang::Stmt* head : heads) {
    if (head != nullptr) append(head, scope);
  }
  if (scope.empty()) return rest();
  scope.push_back({rest(), location(source->getBeginLoc())});
  close_scope(outer_objects, scope);
  return scope;
}

/// Destroys all but the first `kept` objects, the newest first.
void Importer::close_scope(std::size_t kept, ir::Block& scope) {
  for (; frame_.cleanups.size() > kept; frame_.cleanups.pop_back())
    scope.push_back(ir::evaluate(std::move(frame_.cleanups.back().destruction)));
}

/// `spared` is not destroyed, since it is what the function returns.
ir::Statement::Kind Importer::jump(ir::Statement::Kind kind, std::size_t kept,
                                   const clang::VarDecl* spared) {
  ir::Block leaving;
  for (const Frame::Cleanup& each : llvm::reverse(llvm::drop_begin(frame_.cleanups, kept))) {
    if (spared == nullptr || each.variable != spared)
      leaving.push_back(ir::evaluate(each.destruction));
  }
  if (leaving.empty()) return kind;
  leaving.push_back({std::move(kind)});
  return leaving;
}

ir::Statement::Kind Importer::cpp_return(const clang::ReturnStmt* source) {
  const clang::Expr* given = source->getRetValue();
  const ir::Location where = location(source->getBeginLoc());
  const clang::VarDecl* in_place = source->getNRVOCandidate();
  if (!frame_.result || in_place == nullptr || !in_place->isNRVOVariable()) in_place = nullptr;
  ir::Block before;
  ir::Return exit;
  if (!current_->result->is_void()) {
    exit.value = given == nullptr ? ir::zero(current_->result)
                                  : ir::convert(current_->result,
                                                given->isGLValue() ? address(given) : value(given));
    if (!frame_.cleanups.empty()) {
      ir::Variable* kept = program_.add_variable("result", current_->result);
      before.push_back(ir::declare(kept, std::exchange(*exit.value, ir::value_of(kept)), where));
    }
  } else if (given != nullptr && !frame_.result) {
    before.push_back(ir::evaluate(discarded(given), where));
  } else if (given != nullptr && in_place == nullptr) {
    append_construction(*frame_.result, given, before);
  }
  ir::Statement::Kind leaving = jump(std::move(exit), 0, in_place);
  if (before.empty()) return leaving;
  before.push_back({std::move(leaving), where});
  return before;
}

ir::Statement::Kind Importer::range_loop(const clang::CXXForRangeStmt* source) {
  return scoped(
      source,
      {source->getInit(), source->getRangeStmt(), source->getBeginStmt(), source->getEndStmt()},
      [&] {
        return ir::Loop{.condition = condition(source->getCond()),
                        .step = discarded(source->getInc()),
                        .body = loop_body(source->getBody(), [&](ir::Block& trip) {
                          append(source->getLoopVarStmt(), trip);
                        })};
      });
}

/// As `while (int n = next())`, which makes its variable anew for each trip.
ir::Loop Importer::declaring_loop(const clang::DeclStmt* declaration, const clang::Expr* test,
                                  const clang::Stmt* body) {
  return {.body = loop_body(body, [&](ir::Block& trip) {
            append(declaration, trip);
            ir::Expression ends = ir::node(ir::Unary{ir::UnaryOp::logical_not},
                                           types_.scalar(Scalar::i32), condition(test));
            trip.push_back({ir::If{std::move(ends), {{jump(ir::Break{}, frame_.kept_by_break)}}},
                            location(test->getBeginLoc())});
          })};
}

void Importer::append_cpp_variable(const clang::VarDecl* declared, ir::Block& into) {
  const clang::Expr* source = declared->getInit();
  const clang::QualType own = declared->getType();
  ir::Expression object;
  if (frame_.result && declared->isNRVOVariable()) {
    // As the host's compilers do, so that the same constructors run.
    object = frame_.aliases.emplace(declared, *frame_.result).first->second;
    append_construction(object, source, into);
  } else {
    ir::Variable* imported = variable(declared);
    object = ir::place_of(imported);
    ir::Declare statement{imported};
    if (const clang::APValue* known =
            declared->isConstexpr() ? declared->evaluateValue() : nullptr) {
      statement.value = known_value(*known, own, declared->getLocation());
    } else if (own->isReferenceType()) {
      statement.value = ir::convert(imported->type, address(source));
    } else if (!is_built_in_place(source)) {
      statement.value = initializer(source, imported->type, false);
    }
    const bool is_built_later = !statement.value;
    into.push_back({std::move(statement), imported->where});
    if (is_built_later) append_construction(object, source, into);
  }
  if (own.isDestructedType() != clang::QualType::DK_none) {
    ir::Expression ending = destruction(object, own, declared->getLocation());
    frame_.cleanups.push_back({std::move(ending), declared});
  }
  if (const auto* whole = llvm::dyn_cast<clang::DecompositionDecl>(declared)) {
    const clang::CXXRecordDecl* record = own.getNonReferenceType()->getAsCXXRecordDecl();
    for (const clang::BindingDecl* binding : whole->bindings()) {
      if (const clang::VarDecl* holder = binding->getHoldingVar()) {
        append_cpp_variable(holder, into);
      } else if (record != nullptr && is_like_tuple(*record)) {
        // Clang has asked about the type with its address space, and then bound the members.
        refuse(declared->getLocation(),
               "a structured binding cannot use 'std::tuple_size', whose specialisation does not "
               "match a type in an address space: call 'get' instead");
      }
    }
  }
}

void Importer::append_construction(const ir::Expression& object, const clang::Expr* source,
                                   ir::Block& into) {
  Steps steps;
  construct(object, source, steps);
  for (ir::Expression& step : steps)
    into.push_back(ir::evaluate(std::move(step), location(source->getExprLoc())));
}

}  // namespace koine::compiler
