#pragma once

#include <llvm/ADT/DenseMap.h>

namespace clang {
class IdentifierInfo;
class Sema;
class Token;
}  // namespace clang

namespace koine::compiler {

/// Clang declares all overloads of a built-in function anew for every call of it, which takes most
/// of the time and memory of a long source. This declares the often called ones once and for all.
class BuiltinKeeper {
 public:
  /// For each token on its way to the parser.
  void watch(const clang::Token& token, clang::Sema& sema);

 private:
  clang::IdentifierInfo* previous_ = nullptr;
  llvm::DenseMap<const clang::IdentifierInfo*, unsigned> calls_;
};

}  // namespace koine::compiler
