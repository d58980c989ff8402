#include "compiler/frontend/builtin_keeper.hpp"

#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

namespace koine::compiler {

void BuiltinKeeper::watch(const clang::Token& token, clang::Sema& sema) {
  clang::IdentifierInfo* name = std::exchange(
      previous_, token.is(clang::tok::identifier) ? token.getIdentifierInfo() : nullptr);
  if (name == nullptr || token.isNot(clang::tok::l_paren)) return;
  // By its second call, a function of the user's own has been declared, and must stay the only one.
  const bool is_declared = name->getFETokenInfo() != nullptr || name->getBuiltinID() != 0;
  if (is_declared || ++calls_[name] != 2) return;

  clang::LookupResult overloads{sema, name, token.getLocation(), clang::Sema::LookupOrdinaryName};
  overloads.suppressDiagnostics();
  if (!sema.LookupBuiltin(overloads)) return;
  for (clang::NamedDecl* overload : overloads) sema.IdResolver.AddDecl(overload);
}

}  // namespace koine::compiler
