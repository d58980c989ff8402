#include <llvm/Support/SaveAndRestore.h>

#include "compiler/frontend/importer.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/limits.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

std::optional<std::uint32_t> unroll_count(const clang::Attr* attribute,
                                          const clang::ASTContext& context) {
  if (const auto* hint = llvm::dyn_cast<clang::OpenCLUnrollHintAttr>(attribute)) {
    return hint->getUnrollHint();
  }
  const auto* pragma = llvm::dyn_cast<clang::LoopHintAttr>(attribute);
  if (pragma == nullptr) return std::nullopt;
  if (pragma->getOption() == clang::LoopHintAttr::UnrollCount) {
    return pragma->getValue()->EvaluateKnownConstInt(context).getZExtValue();
  }
  if (pragma->getOption() != clang::LoopHintAttr::Unroll) return std::nullopt;
  return pragma->getState() == clang::LoopHintAttr::Disable ? 1 : 0;
}

}  // namespace

ir::Block Importer::block(const clang::Stmt* statement) {
  ir::Block statements;
  if (statement == nullptr) return statements;
  const Nesting nesting{*this, block_depth_, limits::block_depth, statement->getBeginLoc(),
                        "blocks"};
  const std::size_t outer_objects = frame_.cleanups.size();
  if (const auto* compound = llvm::dyn_cast<clang::CompoundStmt>(statement)) {
    statements.reserve(compound->size());
    for (const clang::Stmt* inner : compound->body()) append(inner, statements);
  } else {
    append(statement, statements);
  }
  close_scope(outer_objects, statements);
  return statements;
}

void Importer::append(const clang::Stmt* source, ir::Block& into) {
  // Clang nests a statement inside each of its labels.
  while (llvm::isa<clang::SwitchCase, clang::LabelStmt>(source)) {
    if (const auto* label = llvm::dyn_cast<clang::LabelStmt>(source)) {
      into.push_back({ir::Label{label->getName()}, location(label->getBeginLoc())});
      source = label->getSubStmt();
    } else {
      append_case(llvm::cast<clang::SwitchCase>(source), into);
      source = llvm::cast<clang::SwitchCase>(source)->getSubStmt();
    }
  }
  if (const auto* declarations = llvm::dyn_cast<clang::DeclStmt>(source)) {
    append_declarations(declarations, into);
  } else if (const auto* attributed = llvm::dyn_cast<clang::AttributedStmt>(source)) {
    append_attributed(attributed, into);
  } else if (const auto* braces = llvm::dyn_cast<clang::StmtExpr>(source)) {
    append(braces->getSubStmt(), into);
  } else if (!llvm::isa<clang::NullStmt>(source)) {
    into.push_back({statement(source), location(source->getBeginLoc())});
  }
}

ir::Statement::Kind Importer::statement(const clang::Stmt* source) {
  using clang::Stmt;
  using llvm::cast;
  if (const auto* evaluated = llvm::dyn_cast<clang::Expr>(source)) {
    return ir::Evaluate{discarded(evaluated)};
  }
  switch (source->getStmtClass()) {
    case Stmt::CompoundStmtClass: return block(source);
    case Stmt::IfStmtClass: {
      const auto* choice = cast<clang::IfStmt>(source);
      return scoped(choice, {choice->getInit(), choice->getConditionVariableDeclStmt()},
                    [&]() -> ir::Statement::Kind {
                      if (const auto taken = choice->getNondiscardedCase(context_))
                        return block(*taken);
                      return branch(choice);
                    });
    }
    case Stmt::CXXForRangeStmtClass: return range_loop(cast<clang::CXXForRangeStmt>(source));
    case Stmt::ForStmtClass: return for_loop(cast<clang::ForStmt>(source));
    case Stmt::WhileStmtClass: {
      const auto* loop = cast<clang::WhileStmt>(source);
      if (const clang::DeclStmt* declaration = loop->getConditionVariableDeclStmt())
        return declaring_loop(declaration, loop->getCond(), loop->getBody());
      return ir::Loop{.form = ir::Loop::Form::while_,
                      .condition = condition(loop->getCond()),
                      .body = loop_body(loop->getBody())};
    }
    case Stmt::DoStmtClass: {
      const auto* loop = cast<clang::DoStmt>(source);
      ir::Loop imported{.form = ir::Loop::Form::do_while, .body = loop_body(loop->getBody())};
      imported.condition = condition(loop->getCond());
      return imported;
    }
    case Stmt::SwitchStmtClass: {
      const auto* choice = cast<clang::SwitchStmt>(source);
      return scoped(choice, {choice->getInit(), choice->getConditionVariableDeclStmt()}, [&] {
        const llvm::SaveAndRestore in_switch{frame_.kept_by_break, frame_.cleanups.size()};
        return ir::Switch{value(choice->getCond()), block(choice->getBody())};
      });
    }
    case Stmt::GotoStmtClass:
      if (!frame_.cleanups.empty()) {
        refuse(source->getBeginLoc(),
               "'goto' in the scope of an object with a destructor is outside Koine's dialect: "
               "use 'break' or 'return'");
      }
      return ir::Goto{cast<clang::GotoStmt>(source)->getLabel()->getNameAsString()};
    case Stmt::BreakStmtClass: return jump(ir::Break{}, frame_.kept_by_break);
    case Stmt::ContinueStmtClass: return jump(ir::Continue{}, frame_.kept_by_continue);
    case Stmt::ReturnStmtClass: {
      if (is_cpp_) return cpp_return(cast<clang::ReturnStmt>(source));
      const clang::Expr* result = cast<clang::ReturnStmt>(source)->getRetValue();
      const bool is_void = current_->result->is_void();
      if (result == nullptr) return is_void ? ir::Return{} : ir::Return{ir::zero(current_->result)};
      if (!is_void) return ir::Return{ir::convert(current_->result, value(result))};
      return ir::Block{ir::evaluate(value(result), location(result->getBeginLoc())),
                       {ir::Return{}}};
    }
    case Stmt::GCCAsmStmtClass: return ir::Evaluate{assembly(cast<clang::GCCAsmStmt>(source))};
    default:
      refuse(source->getBeginLoc(),
             "this statement is a compiler's extension and outside Koine's "
             "dialect: write it in C99");
  }
}

ir::If Importer::branch(const clang::IfStmt* source) {
  const Nesting nesting{*this, chain_depth_, limits::chain_depth, source->getBeginLoc(),
                        "branches"};
  ir::If imported{condition(source->getCond()), block(source->getThen())};
  // `else if` opens no block.
  if (llvm::isa_and_present<clang::IfStmt>(source->getElse())) {
    append(source->getElse(), imported.otherwise);
  } else {
    imported.otherwise = block(source->getElse());
  }
  return imported;
}

/// `begin` adds what each trip does first, in the scope around the body.
ir::Block Importer::loop_body(const clang::Stmt* body,
                              const std::function<void(ir::Block&)>& begin) {
  const std::size_t outer_objects = frame_.cleanups.size();
  const llvm::SaveAndRestore for_break{frame_.kept_by_break, outer_objects};
  const llvm::SaveAndRestore for_continue{frame_.kept_by_continue, outer_objects};
  if (!begin) return block(body);
  ir::Block trip;
  begin(trip);
  trip.push_back({block(body), location(body->getBeginLoc())});
  close_scope(outer_objects, trip);
  return trip;
}

ir::Statement::Kind Importer::for_loop(const clang::ForStmt* source) {
  const std::size_t outer_objects = frame_.cleanups.size();
  ir::Block scope;
  if (source->getInit() != nullptr) append(source->getInit(), scope);
  ir::Loop loop;
  if (const clang::DeclStmt* declaration = source->getConditionVariableDeclStmt()) {
    if (source->getInc() != nullptr) {
      refuse(declaration->getBeginLoc(),
             "a 'for' with both a declaration as its condition and a step is outside Koine's "
             "dialect: declare the variable in the body");
    }
    loop = declaring_loop(declaration, source->getCond(), source->getBody());
  } else {
    if (source->getCond() != nullptr) loop.condition = condition(source->getCond());
    if (source->getInc() != nullptr) loop.step = discarded(source->getInc());
    loop.body = loop_body(source->getBody());
  }
  if (scope.size() <= 1 && frame_.cleanups.size() == outer_objects) {
    loop.start = std::move(scope);
    return loop;
  }
  scope.push_back({std::move(loop), location(source->getBeginLoc())});
  close_scope(outer_objects, scope);
  return scope;
}

void Importer::append_declarations(const clang::DeclStmt* source, ir::Block& into) {
  for (const clang::Decl* declaration : source->decls()) {
    const auto* declared = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (declared == nullptr) continue;
    // Static variables come with their first use.
    if (declared->hasGlobalStorage() && qualifiers(declared->getType()).space != ir::Space::local)
      continue;
    // Clang does not see this where a template's argument brings the address space.
    if (is_cpp_ && qualifiers(declared->getType()).space == ir::Space::local && block_depth_ > 1)
      refuse(declared->getLocation(), "a 'local' variable belongs in the kernel's outermost block");
    if (is_cpp_ && declared->hasInit()) {
      append_cpp_variable(declared, into);
      continue;
    }
    ir::Variable* imported = variable(declared);
    ir::Declare statement{imported};
    if (declared->hasInit())
      statement.value = initializer(declared->getInit(), imported->type, false);
    into.push_back({std::move(statement), imported->where});
  }
}

void Importer::append_case(const clang::SwitchCase* source, ir::Block& into) {
  ir::Case label;
  if (const auto* numbered = llvm::dyn_cast<clang::CaseStmt>(source)) {
    if (numbered->caseStmtIsGNURange()) {
      refuse(numbered->getEllipsisLoc(),
             "a range of cases is a compiler's extension and outside Koine's dialect: list the "
             "cases, or use 'if'");
    }
    label.value = literal(clang::APValue{numbered->getLHS()->EvaluateKnownConstInt(context_)},
                          type_of(numbered->getLHS()));
  }
  into.push_back({std::move(label), location(source->getBeginLoc())});
}

void Importer::append_attributed(const clang::AttributedStmt* source, ir::Block& into) {
  append(source->getSubStmt(), into);
  for (const clang::Attr* attribute : source->getAttrs()) {
    const std::optional<std::uint32_t> count = unroll_count(attribute, context_);
    if (!count) continue;
    auto* scope = into.back().as<ir::Block>();
    if (auto* loop = (scope != nullptr ? scope->back() : into.back()).as<ir::Loop>()) {
      loop->unroll = count;
    }
  }
}

}  // namespace koine::compiler
