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
  if (const auto* compound = llvm::dyn_cast<clang::CompoundStmt>(statement)) {
    statements.reserve(compound->size());
    for (const clang::Stmt* inner : compound->body()) append(inner, statements);
  } else {
    append(statement, statements);
  }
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
    return ir::Evaluate{value(evaluated)};
  }
  switch (source->getStmtClass()) {
    case Stmt::CompoundStmtClass: return block(source);
    case Stmt::IfStmtClass: return branch(cast<clang::IfStmt>(source));
    case Stmt::ForStmtClass: return for_loop(cast<clang::ForStmt>(source));
    case Stmt::WhileStmtClass: {
      const auto* loop = cast<clang::WhileStmt>(source);
      return ir::Loop{.form = ir::Loop::Form::while_,
                      .condition = condition(loop->getCond()),
                      .body = block(loop->getBody())};
    }
    case Stmt::DoStmtClass: {
      const auto* loop = cast<clang::DoStmt>(source);
      ir::Loop imported{.form = ir::Loop::Form::do_while, .body = block(loop->getBody())};
      imported.condition = condition(loop->getCond());
      return imported;
    }
    case Stmt::SwitchStmtClass: {
      const auto* choice = cast<clang::SwitchStmt>(source);
      return ir::Switch{value(choice->getCond()), block(choice->getBody())};
    }
    case Stmt::GotoStmtClass:
      return ir::Goto{cast<clang::GotoStmt>(source)->getLabel()->getNameAsString()};
    case Stmt::BreakStmtClass: return ir::Break{};
    case Stmt::ContinueStmtClass: return ir::Continue{};
    case Stmt::ReturnStmtClass: {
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

ir::Statement::Kind Importer::for_loop(const clang::ForStmt* source) {
  ir::Loop loop;
  if (source->getInit() != nullptr) append(source->getInit(), loop.start);
  if (source->getCond() != nullptr) loop.condition = condition(source->getCond());
  if (source->getInc() != nullptr) loop.step = value(source->getInc());
  loop.body = block(source->getBody());
  if (loop.start.size() <= 1) return loop;

  ir::Block scope = std::exchange(loop.start, {});
  scope.push_back({std::move(loop), location(source->getBeginLoc())});
  return scope;
}

void Importer::append_declarations(const clang::DeclStmt* source, ir::Block& into) {
  for (const clang::Decl* declaration : source->decls()) {
    const auto* declared = llvm::dyn_cast<clang::VarDecl>(declaration);
    if (declared == nullptr) continue;
    // Static variables come with their first use.
    if (declared->hasGlobalStorage() && qualifiers(declared->getType()).space != ir::Space::local)
      continue;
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
