#include "compiler/frontend/kernel_templates.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclContextInternals.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/TemplateInstCallback.h>

#include "compiler/frontend/clang_versions.hpp"
#include "compiler/frontend/cpp_names.hpp"
#include "compiler/line_directive.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

std::string requester_name(std::size_t position) {
  return formatted("__koine_instance_{}", position);
}

KernelTemplate::Parameter template_use_of(const clang::ParmVarDecl& parameter) {
  clang::QualType type = parameter.getType();
  KernelTemplate::Parameter described{parameter.getNameAsString(),
                                      type->isPointerType() || type->isReferenceType()};
  if (described.is_pointer) type = type->getPointeeType();
  if (const auto* open = type->getAs<clang::TemplateTypeParmType>())
    described.template_parameter = open->getIndex();
  return described;
}

/// Clang allows a `local` variable only while its parser stands in a function's outermost scope,
/// and instantiates a kernel when that has moved on.
class KernelScopeLender : public clang::TemplateInstantiationCallback {
 public:
  using Step = clang::Sema::CodeSynthesisContext;

  void initialize(const clang::Sema& /*sema*/) override {}
  void finalize(const clang::Sema& /*sema*/) override {}

  void atTemplateBegin(const clang::Sema& sema, const Step& step) override {
    std::optional<unsigned>& own = own_flags_.emplace_back();
    clang::Scope* scope = sema.getCurScope();
    if (scope == nullptr || step.Kind != Step::TemplateInstantiation || step.Entity == nullptr ||
        !step.Entity->hasAttr<KernelAttribute>()) {
      return;
    }
    own = scope->getFlags();
    scope->setFlags(*own | clang::Scope::FnScope);
  }

  /// Clang may have changed the step since it began.
  void atTemplateEnd(const clang::Sema& sema, const Step& /*step*/) override {
    if (own_flags_.empty()) return;
    if (const auto own = own_flags_.pop_back_val()) sema.getCurScope()->setFlags(*own);
  }

 private:
  llvm::SmallVector<std::optional<unsigned>> own_flags_;  ///< Of each step that has not ended.
};

}  // namespace

void allow_kernel_templates(clang::DiagnosticsEngine& diagnostics) {
  // The second is what Clang says of any type that depends on a template's parameter.
  for (const auto error :
       {clang::diag::err_template_kernel, clang::diag::err_bad_kernel_param_type})
    diagnostics.setSeverity(error, clang::diag::Severity::Ignored, {});
}

void KernelInstantiation::watch(clang::Sema& sema) {
  if (!std::exchange(is_attached_, true))
    sema.TemplateInstCallbacks.push_back(std::make_unique<KernelScopeLender>());
  unlink_templates(sema.Context);
}

void KernelInstantiation::unlink_templates(const clang::ASTContext& context) {
  clang::StoredDeclsMap* names = context.getExternCContextDecl()->getLookupPtr();
  if (names == nullptr || names->size() == names_seen_) return;
  const auto is_of_template = [](const clang::NamedDecl* declaration) {
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    return function != nullptr &&
           function->getTemplatedKind() != clang::FunctionDecl::TK_NonTemplate;
  };
  std::vector<clang::DeclarationName> templates;
  for (const auto& [name, declarations] : *names) {
    if (llvm::any_of(declarations.getLookupResult(), is_of_template)) templates.push_back(name);
  }
  for (const clang::DeclarationName& name : templates) names->erase(name);
  names_seen_ = names->size();
}

std::string instantiating_text(const std::vector<std::string>& instances) {
  if (instances.empty()) return {};
  // A template that never names `half` has no reason to enable it.
  std::string text = "\n\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
  for (std::size_t i = 0; i < instances.size(); ++i) {
    text += formatted("void {}() {{ (void)\n{}{}\n; }}\n", requester_name(i),
                      line_directive(1, "<instance>"), instances[i]);
  }
  return text;
}

const clang::FunctionDecl* instance_at(const clang::ASTContext& context, std::size_t position) {
  const auto found =
      context.getTranslationUnitDecl()->lookup(&context.Idents.get(requester_name(position)));
  const auto* body = found.empty()
                         ? nullptr
                         : llvm::dyn_cast_or_null<clang::CompoundStmt>(found.front()->getBody());
  const auto* request = body ? llvm::dyn_cast_or_null<clang::Expr>(body->body_front()) : nullptr;
  const auto* name =
      request ? llvm::dyn_cast<clang::DeclRefExpr>(request->IgnoreParenCasts()) : nullptr;
  return name != nullptr ? llvm::dyn_cast<clang::FunctionDecl>(name->getDecl()) : nullptr;
}

const clang::FunctionTemplateDecl* as_kernel_template(const clang::Decl* declaration) {
  const auto* found = llvm::dyn_cast<clang::FunctionTemplateDecl>(declaration);
  const bool is_kernel = found != nullptr && found->isThisDeclarationADefinition() &&
                         found->getTemplatedDecl()->hasAttr<KernelAttribute>();
  return is_kernel ? found : nullptr;
}

std::vector<KernelTemplate> kernel_templates_in(const clang::ASTContext& context) {
  std::vector<KernelTemplate> all;
  for (const clang::Decl* declaration : declarations_in(context)) {
    const clang::FunctionTemplateDecl* source = as_kernel_template(declaration);
    if (source == nullptr) continue;
    KernelTemplate& described = all.emplace_back(KernelTemplate{qualified_name(*source)});
    const clang::TemplateParameterList& open = *source->getTemplateParameters();
    for (unsigned i = 0; i < open.size(); ++i) {
      described.template_parameters.push_back(
          {open.getParam(i)->getNameAsString(),
           llvm::isa<clang::TemplateTypeParmDecl>(open.getParam(i)),
           i >= open.getMinRequiredArguments()});
    }
    for (const clang::ParmVarDecl* parameter : source->getTemplatedDecl()->parameters())
      described.parameters.push_back(template_use_of(*parameter));
  }
  return all;
}

}  // namespace koine::compiler
