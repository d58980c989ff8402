#include "compiler/frontend/cpp_names.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

#include "support/instance_names.hpp"
#include "support/text.hpp"

namespace koine::compiler {
namespace {

void add_declarations(const clang::DeclContext& scope, std::vector<const clang::Decl*>& all) {
  for (const clang::Decl* declaration : scope.decls()) {
    if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
      add_declarations(*llvm::cast<clang::DeclContext>(declaration), all);
    } else {
      all.push_back(declaration);
    }
  }
}

/// An argument has lost its typedef, so OpenCL's names for numbers are put back.
std::string argument_type_text(clang::QualType type, const clang::PrintingPolicy& policy) {
  if (const auto* vector = type->getAs<clang::VectorType>()) {
    return argument_type_text(vector->getElementType(), policy) +
           std::to_string(vector->getNumElements());
  }
  const std::string text = type.getAsString(policy);
  llvm::StringRef rest = text;
  return rest.consume_front("unsigned ") ? "u" + rest.str() : text;
}

std::string arguments_text(llvm::ArrayRef<clang::TemplateArgument> arguments,
                           const clang::PrintingPolicy& policy) {
  std::vector<std::string> texts;
  for (const clang::TemplateArgument& argument : arguments) {
    std::string text;
    if (argument.getKind() == clang::TemplateArgument::Type) {
      text = argument_type_text(argument.getAsType(), policy);
    } else if (argument.getKind() == clang::TemplateArgument::Pack) {
      text = arguments_text(argument.pack_elements(), policy);
    } else {
      llvm::raw_string_ostream stream{text};
      argument.print(policy, stream, /*IncludeType=*/false);
    }
    if (!text.empty()) texts.push_back(std::move(text));
  }
  return koine::joined(texts, ", ");
}

bool is_short_argument(const clang::TemplateArgument& argument) {
  return argument.getKind() == clang::TemplateArgument::Integral ||
         (argument.getKind() == clang::TemplateArgument::Type &&
          (argument.getAsType()->isBuiltinType() || argument.getAsType()->isVectorType()));
}

}  // namespace

std::vector<const clang::Decl*> declarations_in(const clang::ASTContext& context) {
  std::vector<const clang::Decl*> all;
  add_declarations(*context.getTranslationUnitDecl(), all);
  return all;
}

std::string qualified_name(const clang::NamedDecl& declaration) {
  clang::PrintingPolicy policy = declaration.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name;
  llvm::raw_string_ostream stream{name};
  declaration.printQualifiedName(stream, policy);
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  if (const auto* arguments = function ? function->getTemplateSpecializationArgs() : nullptr)
    stream << '<' << arguments_text(arguments->asArray(), policy) << '>';
  return name;
}

std::string plain_name(const clang::FunctionDecl& function) {
  std::string own = function.getIdentifier() != nullptr              ? function.getNameAsString()
                    : llvm::isa<clang::CXXConstructorDecl>(function) ? "construct"
                    : llvm::isa<clang::CXXDestructorDecl>(function)  ? "destroy"
                    : llvm::isa<clang::CXXConversionDecl>(function)  ? "convert"
                    : function.getOverloadedOperator() == clang::OO_Call ? "call"
                                                                         : "operator";
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  return method != nullptr ? plain_name(*method->getParent()) + '_' + own : own;
}

std::string plain_name(const clang::RecordDecl& record) {
  if (const auto* alias = record.getTypedefNameForAnonDecl()) return alias->getNameAsString();
  if (record.getName().empty()) return record.isLambda() ? "Lambda" : "Unnamed";
  const auto* instance = llvm::dyn_cast<clang::ClassTemplateSpecializationDecl>(&record);
  if (instance == nullptr ||
      !llvm::all_of(instance->getTemplateArgs().asArray(), is_short_argument))
    return record.getNameAsString();
  return as_identifier(record.getNameAsString() + ' ' +
                       arguments_text(instance->getTemplateArgs().asArray(),
                                      record.getASTContext().getPrintingPolicy()));
}

}  // namespace koine::compiler
