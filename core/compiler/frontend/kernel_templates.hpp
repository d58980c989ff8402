#pragma once

// Kernels that are templates, which C++ for OpenCL forbids and Koine allows.

#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/Diagnostic.h>

#include <koine/kernel_template.hpp>
#include <string>
#include <vector>

namespace clang {
class Sema;
}

namespace koine::compiler {

/// Clang then checks no kernel's parameter types, so the importer must.
void allow_kernel_templates(clang::DiagnosticsEngine& diagnostics);

/// Takes two obstacles out of the way of Clang's instantiation of a kernel.
class KernelInstantiation {
 public:
  /// For each token on its way to the parser.
  void watch(clang::Sema& sema);

 private:
  /// Every kernel has C's linkage, under which an instance would conflict with its own template.
  void unlink_templates(const clang::ASTContext& context);

  bool is_attached_ = false;
  std::size_t names_seen_ = 0;
};

/// What follows a source so that Clang makes these instances.
std::string instantiating_text(const std::vector<std::string>& instances);

/// What the name at that position in the list has turned out to be; null if it is no function.
const clang::FunctionDecl* instance_at(const clang::ASTContext& context, std::size_t position);

/// Null unless it defines one.
const clang::FunctionTemplateDecl* as_kernel_template(const clang::Decl* declaration);

std::vector<KernelTemplate> kernel_templates_in(const clang::ASTContext& context);

}  // namespace koine::compiler
