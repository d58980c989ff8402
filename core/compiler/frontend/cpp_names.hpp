#pragma once

// Names and scopes of C++, in the forms that the rest of Koine needs.

#include <clang/AST/Decl.h>

#include <string>
#include <vector>

namespace koine::compiler {

/// Those outside classes and functions, in source order and in every namespace.
std::vector<const clang::Decl*> declarations_in(const clang::ASTContext& context);

/// With its scopes and its template's arguments, as a user would write it: `blas::axpy<float4>`.
std::string qualified_name(const clang::NamedDecl& declaration);

/// An identifier for the emitted code. Several functions or records may have the same.
std::string plain_name(const clang::FunctionDecl& function);
std::string plain_name(const clang::RecordDecl& record);

}  // namespace koine::compiler
