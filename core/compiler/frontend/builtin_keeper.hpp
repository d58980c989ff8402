#pragma once

#include <llvm/ADT/DenseMap.h>

#include <vector>

namespace clang {
class IdentifierInfo;
class NamedDecl;
class CompilerInstance;
class Token;
}  // namespace clang

namespace koine::compiler {

/// Clang declares the overloads of a built-in function anew for every call, and only if nothing
/// else has its name. The first takes most of the time and memory of a long source, and the second
/// lets a user's overload hide them all. So this keeps them declared within function bodies.
class BuiltinKeeper {
 public:
  /// For each token on its way to the parser.
  void watch(const clang::Token& token, clang::CompilerInstance& clang);

 private:
  /// Clang would take a declaration of a built-in's name for that built-in's, and find a conflict.
  void hide_from_declaration(const clang::Token& token, clang::CompilerInstance& clang);
  /// Clang 22 knows the names of AMD's media functions, and where it declares none it would keep
  /// `FreeNames` from being asked.
  void hide_from_media_function(const clang::Token& token, clang::CompilerInstance& clang);
  /// C++ has overloads, so there the built-ins are simply declared, before a name's first use.
  void declare_for_cpp(const clang::Token& token, clang::CompilerInstance& clang);

  struct Name {
    unsigned calls = 0;
    bool is_settled = false;
    std::vector<clang::NamedDecl*> overloads;  ///< Those that this has declared.
  };

  clang::IdentifierInfo* previous_ = nullptr;
  bool is_hiding_ = false;
  bool is_hiding_media_ = false;
  bool follows_semicolon_ = false;
  bool follows_scope_ = false;
  llvm::DenseMap<const clang::IdentifierInfo*, Name> names_;
};

}  // namespace koine::compiler
