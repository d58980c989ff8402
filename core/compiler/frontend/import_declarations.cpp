#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/SaveAndRestore.h>

#include "compiler/frontend/cpp_names.hpp"
#include "compiler/frontend/linkage.hpp"
#include "compiler/frontend/record_parts.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/limits.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

std::vector<std::string> annotations_of(const clang::FunctionDecl* declaration) {
  std::vector<std::string> annotations;
  for (const auto* annotation : declaration->specific_attrs<clang::AnnotateAttr>()) {
    annotations.push_back(annotation->getAnnotation().str());
  }
  return annotations;
}

}  // namespace

Importer::Nesting::Nesting(Importer& importer, unsigned& depth, unsigned limit,
                           clang::SourceLocation where, std::string_view what)
    : depth_{depth} {
  if (++depth > limit) {
    importer.refuse(
        where, formatted("{} are nested more than {} deep, which is Koine's limit", what, limit));
  }
}

bool Importer::import_enqueued_block() {
  if (enqueued_blocks_.empty()) return false;
  const clang::BlockExpr* enqueued = enqueued_blocks_.back();
  enqueued_blocks_.pop_back();
  import_block_body(enqueued, enqueued->getBeginLoc());
  return true;
}

std::vector<LibraryFunction> Importer::import_library() {
  std::vector<LibraryFunction> library;
  for (const clang::Decl* declaration : context_.getTranslationUnitDecl()->decls()) {
    const auto* source = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (source == nullptr) continue;
    std::vector<std::string> annotations = annotations_of(source);
    if (source->isDefined() ? source->doesThisDeclarationHaveABody() : !annotations.empty()) {
      library.push_back(
          {function(source, source->getLocation()), std::move(annotations), source->isDefined()});
    }
  }
  return library;
}

void Importer::refuse(clang::SourceLocation where, const std::string& message) {
  unit_.report(where, message);
  constexpr int most_notes = 10;
  int notes = 0;
  for (const clang::FunctionDecl* caller : llvm::reverse(callers_)) {
    if (!caller->isTemplateInstantiation() || ++notes > most_notes) continue;
    unit_.note(caller->getPointOfInstantiation(),
               formatted("in instantiation of '{}' requested here", qualified_name(*caller)));
  }
  throw Refusal{Refusal::Cause::source, unit_.diagnostics()};
}

ir::Location Importer::location(clang::SourceLocation where) {
  if (origin_ != ir::Origin::user) return {};
  const clang::PresumedLoc presumed = context_.getSourceManager().getPresumedLoc(where);
  if (presumed.isInvalid()) return {};
  const auto [file, is_new] = files_.try_emplace(presumed.getFilename(), program_.files.size());
  if (is_new) program_.files.emplace_back(presumed.getFilename());
  return {file->second, presumed.getLine(), where.getRawEncoding(), number_};
}

template <class Declaration>
std::pair<Importer*, const Declaration*> Importer::defined_elsewhere(const Declaration* declaration,
                                                                     clang::SourceLocation use) {
  const Linkage::Definition found = linkage_.definition_of(*declaration);
  if (!declaration->hasExternalFormalLinkage() ||
      !llvm::isa_and_present<Declaration>(found.declaration)) {
    refuse(use, formatted("'{}' is declared but not defined: add its source to the program",
                          declaration->getNameAsString()));
  }
  if (found.rival) {
    refuse(use,
           formatted("'{}' is defined differently at {} and at {}: make them alike, or 'static'",
                     declaration->getNameAsString(), linkage_.place_of(found),
                     linkage_.place_of(*found.rival)));
  }
  return {found.importer, llvm::cast<Declaration>(found.declaration)};
}

ir::Function* Importer::function(const clang::FunctionDecl* declaration,
                                 clang::SourceLocation use) {
  const std::string name = declaration->getNameAsString();
  if (ir::Function* known = functions_.lookup(declaration->getCanonicalDecl())) {
    if (unfinished_.contains(known)) {
      refuse(use, formatted("this call of '{}' is recursive, which is outside OpenCL C: write a "
                            "loop, with an array as its stack if it needs one",
                            name));
    }
    return known;
  }
  const clang::FunctionDecl* own = declaration->getDefinition();
  const bool is_replaced = own != nullptr && own->hasAttr<clang::WeakAttr>() &&
                           linkage_.has_several_units() &&
                           linkage_.definition_of(*own).importer != this;
  if (own != nullptr && !is_replaced) {
    declaration = own;
  } else if (origin_ == ir::Origin::user) {
    const auto [importer, definition] = defined_elsewhere(declaration, use);
    const llvm::SaveAndRestore same_depth{importer->chain_depth_, chain_depth_};
    return importer->function(definition, definition->getLocation());
  }

  callers_.push_back(declaration);
  const clang::QualType result = declaration->getReturnType();
  ir::Function& imported = program_.add_function({
      .name = plain_name(*declaration),
      .result = is_pinned(result) ? types_.void_type() : type(result, declaration->getLocation()),
      .origin = origin_,
      .where = location(declaration->getLocation()),
      .shadows_builtin = clang::Builtin::Context::isBuiltinFunc(name),
  });
  functions_[declaration->getCanonicalDecl()] = &imported;
  apply_attributes(declaration, imported);
  const llvm::SaveAndRestore<const clang::BlockDecl*> in_no_block{block_, nullptr};
  import_body(imported, [&] {
    declare_parameters(declaration, imported);
    return is_cpp_ ? cpp_body(declaration) : block(declaration->getBody());
  });
  callers_.pop_back();
  return &imported;
}

void Importer::import_body(ir::Function& function, const std::function<ir::Block()>& body) {
  const llvm::SaveAndRestore in_function{current_, &function};
  const llvm::SaveAndRestore at_top{block_depth_, 0U};
  unfinished_.insert(&function);
  Frame outer = std::exchange(frame_, {});
  function.body = body();
  if (!frame_.temporaries.empty()) ir::report_bug("a temporary is never destroyed");
  frame_ = std::move(outer);
  unfinished_.erase(&function);
}

ir::Variable* Importer::variable(const clang::VarDecl* declaration) {
  if (ir::Variable* known = variables_.lookup(declaration->getCanonicalDecl())) return known;
  const bool is_static = declaration->hasGlobalStorage() &&
                         qualifiers(declaration->getType()).space != ir::Space::local;
  if (is_static) {
    const clang::VarDecl* definition = declaration->getDefinition();
    if (definition == nullptr) definition = declaration->getActingDefinition();
    // Of definitions without an initialiser, one serves all units.
    const bool is_tentative = definition != nullptr && !definition->hasInit() &&
                              linkage_.has_several_units() &&
                              definition->hasExternalFormalLinkage();
    if (definition == nullptr || is_tentative) {
      const auto [importer, other] = defined_elsewhere(declaration, declaration->getLocation());
      if (importer != this) return importer->variable(other);
      definition = other;
    }
    declaration = definition;
  }

  const clang::QualType declared = declaration->getType();
  ir::Variable* imported = program_.add_variable({
      .name = declaration->getName().empty() ? "unnamed" : declaration->getNameAsString(),
      .type = declared->isBlockPointerType()
                  ? block_literal(literal_behind(declaration->getInit())).captures
                  : type(declared, declaration->getLocation()),
      .qualifiers = qualifiers(declared),
      .origin = origin_,
      .where = location(declaration->getLocation()),
      .is_restrict = declared.isRestrictQualified(),
      .is_static = is_static,
  });
  variables_[declaration->getCanonicalDecl()] = imported;
  // Clang has checked what `const` promises; without it, passes may assign where they like.
  imported->qualifiers.is_const = false;
  const auto alignment =
      static_cast<std::uint64_t>(context_.getDeclAlign(declaration).getQuantity());
  if (alignment > imported->type->alignment()) imported->alignment = alignment;

  if (is_static) {
    if (imported->qualifiers.space != ir::Space::constant) {
      imported->qualifiers.space = ir::Space::global;
    }
    if (is_cpp_) check_can_be_shared(declaration);
    imported->initializer = is_cpp_ ? static_value(declaration)
                            : declaration->hasInit()
                                ? initializer(declaration->getInit(), imported->type, true)
                                : ir::zero(imported->type);
  }
  return imported;
}

ir::Expression Importer::reference(const clang::DeclRefExpr* source) {
  const auto* named = llvm::cast<clang::VarDecl>(source->getDecl());
  if (source->refersToEnclosingVariableOrCapture() && captured_.contains(named)) {
    return ir::place_of(captured_.at(named));
  }
  // A block does not capture a constant whose value Clang knows.
  if (block_ != nullptr && named->isLocalVarDecl() && !named->hasGlobalStorage() &&
      !block_->Encloses(named->getDeclContext()) && named->hasInit()) {
    if (auto constant = folded(named->getInit())) return std::move(*constant);
  }
  // As a literal, a sampler lets the vendor's compiler drop the ways it does not sample.
  if (named->getType()->isSamplerT() && named->hasGlobalStorage() && named->hasInit())
    return value(named->getInit());
  return as_declared_here(source, ir::place_of(variable(named)));
}

ir::Variable* Importer::static_literal(const clang::CompoundLiteralExpr* source) {
  const bool is_constant = qualifiers(source->getType()).space == ir::Space::constant;
  return program_.add_variable({
      .name = "literal",
      .type = type_of(source),
      .qualifiers = {.space = is_constant ? ir::Space::constant : ir::Space::global},
      .is_static = true,
      .initializer = initializer(source->getInitializer(), type_of(source), true),
  });
}

ir::Variable* Importer::string_constant(const clang::StringLiteral* literal) {
  ir::Variable*& constant = strings_[literal->getBytes()];
  if (constant == nullptr) {
    const ir::Type* array = type_of(literal);
    constant = program_.add_variable({
        .name = "string",
        .type = array,
        .qualifiers = {.space = ir::Space::constant},
        .is_static = true,
        .initializer = characters(literal, array),
    });
  }
  return constant;
}

}  // namespace koine::compiler
