#include "compiler/frontend/linkage.hpp"

#include "compiler/refusal.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

enum class Strength : std::uint8_t {
  none,
  shared,  ///< Headers put one in each unit: `inline`, `constant`, or without an initialiser.
  sole,
};

Strength strength_of(const clang::DeclaratorDecl& declaration) {
  if (!declaration.hasExternalFormalLinkage()) return Strength::none;
  if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
    if (!function->doesThisDeclarationHaveABody()) return Strength::none;
    const bool may_repeat = function->isInlined() || function->hasAttr<clang::OverloadableAttr>();
    return may_repeat ? Strength::shared : Strength::sole;
  }
  const auto& variable = llvm::cast<clang::VarDecl>(declaration);
  if (variable.isThisDeclarationADefinition() == clang::VarDecl::DeclarationOnly)
    return Strength::none;
  return variable.hasInit() && !variable.getType().isConstant(variable.getASTContext())
             ? Strength::sole
             : Strength::shared;
}

/// Overloads differ in their parameters' types.
std::string linked_name(const clang::DeclaratorDecl& declaration) {
  std::string name = declaration.getNameAsString();
  if (declaration.hasAttr<clang::OverloadableAttr>())
    name += declaration.getType().getCanonicalType().getAsString();
  return name;
}

clang::SourceLocation token_at(ir::Location where) {
  return clang::SourceLocation::getFromRawEncoding(where.token);
}

}  // namespace

Importer& Linkage::add(TranslationUnit& unit, ir::Origin origin) {
  return importers_.emplace_back(unit, static_cast<std::uint32_t>(importers_.size()), *this,
                                 program_, origin);
}

void Linkage::gather_definitions(Importer& importer) {
  for (const clang::Decl* any : importer.unit().context().getTranslationUnitDecl()->decls()) {
    const auto* declaration = llvm::dyn_cast<clang::DeclaratorDecl>(any);
    const Strength strength = declaration != nullptr ? strength_of(*declaration) : Strength::none;
    if (strength == Strength::none) continue;
    Definition& known = definitions_[linked_name(*declaration)];
    const Strength before = known.importer ? strength_of(*known.declaration) : Strength::none;
    if (strength == Strength::sole && before == Strength::sole) {
      const ir::Location first = known.importer->location(known.declaration->getLocation());
      throw Refusal{
          Refusal::Cause::source,
          error(importer.location(declaration->getLocation()),
                formatted("'{}' is also defined at {}:{}: make one of them 'static'",
                          declaration->getNameAsString(), program_.files[first.file], first.line))};
    }
    if (strength > before) known = {&importer, declaration};
  }
}

void Linkage::import_kernels() {
  if (has_several_units()) {
    for (Importer& importer : importers_) gather_definitions(importer);
  }
  for (Importer& importer : importers_) importer.import_kernels();
  // These wait until now because a block may call the kernel that enqueues it.
  while (std::ranges::any_of(importers_, &Importer::import_enqueued_block)) {
  }
  program_.kernels.insert(program_.kernels.end(), children_.begin(), children_.end());
}

Linkage::Definition Linkage::definition_of(const clang::DeclaratorDecl& declaration) const {
  return definitions_.lookup(linked_name(declaration));
}

std::string Linkage::record_name(const std::string& wanted) {
  const unsigned uses = ++record_name_uses_[wanted];
  return uses == 1 ? wanted : record_name(formatted("{}_{}", wanted, uses));
}

std::uint32_t Linkage::add_child(ir::Function& child) {
  children_.push_back(&child);
  return static_cast<std::uint32_t>(children_.size() - 1);
}

ir::Location Linkage::resolved(ir::Location where) {
  return where ? importers_[where.unit].location(token_at(where)) : where;
}

std::string Linkage::error(ir::Location where, const std::string& message) {
  return importers_[where.unit].unit().report(token_at(where), message);
}

void Linkage::warn(ir::Location where, const std::string& message) {
  importers_[where.unit].unit().warn(token_at(where), message);
}

}  // namespace koine::compiler
