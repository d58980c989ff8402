#include "compiler/frontend/builtin_keeper.hpp"

#include <clang/Basic/Builtins.h>
#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

namespace koine::compiler {
namespace {

bool take_the_same(const clang::FunctionDecl& a, const clang::FunctionDecl& b) {
  return llvm::equal(a.parameters(), b.parameters(), [&](const auto* first, const auto* second) {
    return a.getASTContext().hasSameUnqualifiedType(first->getType(), second->getType());
  });
}

/// Kernels that are older than the extensions for bits and dot products have their own functions
/// and tables of these names.
bool yields_to_user(llvm::StringRef name) {
  return name == "bit_reverse" || name.starts_with("bitfield_") || name.starts_with("dot_");
}

/// The built-ins of that name that stand beside the user's own functions. A plain function that
/// redefines one of them is meant to replace them all, since C has no overloads.
std::vector<clang::NamedDecl*> builtins_beside(const std::vector<const clang::FunctionDecl*>& own,
                                               const clang::LookupResult& builtins) {
  std::vector<clang::NamedDecl*> kept;
  for (clang::NamedDecl* builtin : builtins) {
    const auto twin = llvm::find_if(own, [&](const clang::FunctionDecl* function) {
      return take_the_same(*function, *builtin->getAsFunction());
    });
    if (twin == own.end()) {
      kept.push_back(builtin);
    } else if (!(*twin)->hasAttr<clang::OverloadableAttr>()) {
      return {};
    }
  }
  return kept;
}

}  // namespace

void BuiltinKeeper::hide_from_declaration(const clang::Token& token,
                                          clang::CompilerInstance& clang) {
  const bool is_at_file_scope = clang.getSema().CurContext->isTranslationUnit();
  if (is_hiding_ && (follows_semicolon_ || !is_at_file_scope)) {
    is_hiding_ = false;
    clang.getLangOpts().DeclareOpenCLBuiltins = true;
  }
  follows_semicolon_ = token.is(clang::tok::semi);
  if (is_at_file_scope && token.is(clang::tok::identifier) &&
      clang.getLangOpts().DeclareOpenCLBuiltins &&
      yields_to_user(token.getIdentifierInfo()->getName())) {
    is_hiding_ = true;
    clang.getLangOpts().DeclareOpenCLBuiltins = false;
  }
}

void BuiltinKeeper::hide_from_media_function(const clang::Token& token,
                                             clang::CompilerInstance& clang) {
  if (token.isNot(clang::tok::identifier)) return;
  if (!token.getIdentifierInfo()->getName().starts_with("amd_")) {
    if (std::exchange(is_hiding_media_, false)) clang.getLangOpts().DeclareOpenCLBuiltins = true;
  } else if (clang.getLangOpts().DeclareOpenCLBuiltins) {
    is_hiding_media_ = true;
    clang.getLangOpts().DeclareOpenCLBuiltins = false;
  }
}

void BuiltinKeeper::declare_for_cpp(const clang::Token& token, clang::CompilerInstance& clang) {
  clang::IdentifierInfo* own =
      token.is(clang::tok::identifier) ? token.getIdentifierInfo() : nullptr;
  clang::IdentifierInfo* name = std::exchange(previous_, own);
  if (token.isNot(clang::tok::l_paren)) name = follows_scope_ ? own : nullptr;  // `using ::sqrt;`
  follows_scope_ = token.is(clang::tok::coloncolon);
  if (name == nullptr || std::exchange(names_[name].is_settled, true)) return;

  clang::Sema& sema = clang.getSema();
  const unsigned id = name->getBuiltinID();
  if (id != 0 && !sema.Context.BuiltinInfo.isPredefinedLibFunction(id)) return;
  clang::TranslationUnitDecl* file_scope = sema.Context.getTranslationUnitDecl();
  if (!file_scope->lookup(name).empty()) return;
  clang::LookupResult builtins{sema, name, token.getLocation(), clang::Sema::LookupOrdinaryName};
  builtins.suppressDiagnostics();
  if (!sema.LookupBuiltin(builtins)) return;
  for (clang::NamedDecl* overload : builtins) file_scope->addDecl(overload);
}

void BuiltinKeeper::watch(const clang::Token& token, clang::CompilerInstance& clang) {
  if constexpr (CLANG_VERSION_MAJOR >= 22) hide_from_media_function(token, clang);
  if (clang.getLangOpts().CPlusPlus) return declare_for_cpp(token, clang);
  hide_from_declaration(token, clang);
  clang::Sema& sema = clang.getSema();
  clang::IdentifierInfo* name = std::exchange(
      previous_, token.is(clang::tok::identifier) ? token.getIdentifierInfo() : nullptr);
  if (name == nullptr || token.isNot(clang::tok::l_paren)) return;
  // Clang also knows C's library by name, which OpenCL C lacks.
  const unsigned id = name->getBuiltinID();
  if (id != 0 && !sema.Context.BuiltinInfo.isPredefinedLibFunction(id)) return;
  Name& known = names_[name];
  if (sema.CurContext->isTranslationUnit()) {
    // It is being declared, and must not be taken for a built-in's redeclaration.
    for (clang::NamedDecl* overload : known.overloads) sema.IdResolver.RemoveDecl(overload);
    known = {};
    return;
  }
  if (known.is_settled) return;

  std::vector<const clang::FunctionDecl*> own;
  for (const clang::NamedDecl* declared :
       llvm::make_range(sema.IdResolver.begin(name), sema.IdResolver.end())) {
    if (!declared->isInIdentifierNamespace(clang::Decl::IDNS_Ordinary)) continue;
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declared);
    if (function == nullptr || function->isLocalExternDecl()) return;
    own.push_back(function);
  }
  if (own.empty() && ++known.calls < 2) return;

  known.is_settled = true;
  if (!own.empty() && yields_to_user(name->getName())) return;
  clang::LookupResult builtins{sema, name, token.getLocation(), clang::Sema::LookupOrdinaryName};
  builtins.suppressDiagnostics();
  if (!sema.LookupBuiltin(builtins)) return;
  known.overloads = builtins_beside(own, builtins);
  for (clang::NamedDecl* overload : known.overloads) sema.IdResolver.AddDecl(overload);
}

}  // namespace koine::compiler
