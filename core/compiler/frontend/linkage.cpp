#include "compiler/frontend/linkage.hpp"

#include <llvm/Support/Regex.h>

#include "compiler/frontend/clang_versions.hpp"
#include "compiler/frontend/cpp_names.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/refusal.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

enum class Strength : std::uint8_t {
  none,
  tentative,  ///< A variable without an initialiser.
  shared,     ///< Headers put one in each unit: `inline`, overloadable, weak or `constant`.
  sole,
};

Strength strength_of(const clang::DeclaratorDecl& declaration) {
  if (!declaration.hasExternalFormalLinkage() || declaration.isTemplated()) return Strength::none;
  if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
    if (!function->doesThisDeclarationHaveABody()) return Strength::none;
    const bool may_repeat = function->isInlined() || function->hasAttr<clang::OverloadableAttr>() ||
                            function->hasAttr<clang::WeakAttr>();
    return may_repeat ? Strength::shared : Strength::sole;
  }
  const auto& variable = llvm::cast<clang::VarDecl>(declaration);
  if (variable.isThisDeclarationADefinition() == clang::VarDecl::DeclarationOnly)
    return Strength::none;
  if (!variable.hasInit()) return Strength::tentative;
  return variable.isInline() || variable.getType().isConstant(variable.getASTContext())
             ? Strength::shared
             : Strength::sole;
}

/// Overloads differ in their parameters' types.
std::string linked_name(const clang::DeclaratorDecl& declaration, bool is_exact) {
  const clang::QualType type = declaration.getType().getCanonicalType();
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  const bool has_c_name = function != nullptr
                              ? function->isExternC() || function->hasAttr<KernelAttribute>()
                              : llvm::cast<clang::VarDecl>(declaration).isExternC();
  const bool is_cpp = !has_c_name && declaration.getASTContext().getLangOpts().CPlusPlus;
  std::string name = is_cpp ? qualified_name(declaration) : declaration.getNameAsString();
  if (function == nullptr || (!is_cpp && !declaration.hasAttr<clang::OverloadableAttr>()))
    return name;
  return name + (is_exact ? type.getAsString() : "~" + spelling_in_any_version(type));
}

std::string without_versions(std::string text) {
  for (const std::string_view word : {"__private", "__generic"}) {
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos;)
      text.erase(at, word.size());
  }
  // An unnamed struct is spelled with the path by which its header was reached.
  static const llvm::Regex place{"\\((unnamed|anonymous) [^)]*\\)"};
  while (place.match(text)) text = place.sub("", text);
  std::erase(text, ' ');
  return text;
}

/// Equal for two definitions that a header has put in two units.
std::string definition_text(const clang::DeclaratorDecl& declaration) {
  const clang::ASTContext& context = declaration.getASTContext();
  std::string text = declaration.getType().getCanonicalType().getAsString();
  llvm::raw_string_ostream stream{text};
  const clang::Stmt* contents = declaration.getBody();
  if (const auto* variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
    stream << context.getTypeSize(variable->getType());
    contents = variable->getInit();
  }
  if (contents != nullptr) contents->printPretty(stream, nullptr, context.getPrintingPolicy());
  return without_versions(std::move(text));
}

bool have_one_layout(const ir::Type* a, const ir::Type* b) {
  if (a == b || (a->is_pointer() && b->is_pointer())) return true;
  if (a->kind != b->kind || a->size() != b->size()) return false;
  if (a->is_array()) return have_one_layout(a->element, b->element);
  if (!a->is_record()) return a->is_integer() && b->is_integer();
  return std::ranges::equal(a->record->fields, b->record->fields, [](const auto& x, const auto& y) {
    return x.offset == y.offset && have_one_layout(x.type, y.type);
  });
}

clang::SourceLocation token_at(ir::Location where) {
  return clang::SourceLocation::getFromRawEncoding(where.token);
}

}  // namespace

std::string spelling_in_any_version(clang::QualType type) {
  return without_versions(type.getAsString());
}

bool can_be_linked(const ir::Type* declared, const ir::Type* defined) {
  if (declared == defined) return true;
  if (declared->is_array() && defined->is_array())
    return declared->count <= defined->count && can_be_linked(declared->element, defined->element);
  if (declared->is_record() && defined->is_record()) {  // Such as one struct under two typedefs.
    return have_one_layout(declared, defined) &&
           std::ranges::equal(declared->record->fields, defined->record->fields,
                              [](const auto& a, const auto& b) {
                                return a.name == b.name && can_be_linked(a.type, b.type);
                              });
  }
  if (!declared->is_pointer() || !defined->is_pointer()) return false;

  const std::pair spaces = std::minmax(declared->pointee.space, defined->pointee.space);
  if (spaces.first != spaces.second &&
      (spaces.second != ir::Space::generic || spaces.first == ir::Space::constant)) {
    return false;
  }
  // What is pointed to may be known to only one of the two.
  const auto is_known = [](const ir::Type* type) { return !type->is_void() && type->size() != 0; };
  return !is_known(declared->element) || !is_known(defined->element) ||
         have_one_layout(declared->element, defined->element);
}

ir::Expression as_linked(const ir::Type* type, ir::Expression value) {
  return type->is_record() ? ir::reinterpret(type, std::move(value))
                           : ir::convert(type, std::move(value));
}

std::string linked_type_name(const ir::Type* type) {
  if (!type->is_pointer()) return ir::type_name(type);
  return formatted("{} {}", ir::space_name(type->pointee.space), ir::type_name(type));
}

Importer& Linkage::add(TranslationUnit& unit, ir::Origin origin) {
  return importers_.emplace_back(unit, static_cast<std::uint32_t>(importers_.size()), *this,
                                 program_, origin);
}

void Linkage::gather_definitions(Importer& importer) {
  for (const clang::Decl* any : declarations_in(importer.unit().context())) {
    const auto* declaration = llvm::dyn_cast<clang::DeclaratorDecl>(any);
    const Strength strength = declaration != nullptr ? strength_of(*declaration) : Strength::none;
    if (strength == Strength::none) continue;
    const Definition added{&importer, declaration};
    Definition& known = definitions_[linked_name(*declaration, true)];
    const Strength before = known.importer ? strength_of(*known.declaration) : Strength::none;
    if (strength == Strength::sole && before == Strength::sole) {
      throw Refusal{Refusal::Cause::source,
                    error(importer.location(declaration->getLocation()),
                          formatted("'{}' is also defined at {}: make one of them 'static'",
                                    declaration->getNameAsString(), place_of(known)))};
    }
    if (strength > before || (strength == before && known.importer == &importer)) {
      known = {&importer, declaration, strength == before ? known.rival : nullptr};
    } else if (strength == before && !known.rival &&
               definition_text(*declaration) != definition_text(*known.declaration)) {
      known.rival = std::make_shared<Definition>(added);
    }
    definitions_.try_emplace(linked_name(*declaration, false), added);
  }
}

std::string Linkage::place_of(const Definition& definition) const {
  const ir::Location where = definition.importer->location(definition.declaration->getLocation());
  return formatted("{}:{}", program_.files[where.file], where.line);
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
  const Definition exact = definitions_.lookup(linked_name(declaration, true));
  return exact.importer != nullptr ? exact : definitions_.lookup(linked_name(declaration, false));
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

bool Linkage::has_alternative(ir::Location where) {
  return where && importers_[where.unit].unit().has_alternative(token_at(where));
}

}  // namespace koine::compiler
