#include "compiler/frontend/missed_specializations.hpp"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateDeduction.h>

namespace koine::compiler {
namespace {

class SpecializationChecker {
 public:
  explicit SpecializationChecker(TranslationUnit& unit) : unit_{unit} {}

  void check_all_in(const clang::DeclContext& scope) {
    for (clang::Decl* declared : scope.decls()) {
      if (auto* classes = llvm::dyn_cast<clang::ClassTemplateDecl>(declared)) {
        check<clang::ClassTemplatePartialSpecializationDecl>(*classes);
      } else if (auto* variables = llvm::dyn_cast<clang::VarTemplateDecl>(declared)) {
        check<clang::VarTemplatePartialSpecializationDecl>(*variables);
      } else if (auto* functions = llvm::dyn_cast<clang::FunctionTemplateDecl>(declared)) {
        check(*functions);
      } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::CXXRecordDecl>(
                     declared)) {
        check_all_in(*llvm::cast<clang::DeclContext>(declared));
      }
    }
  }

 private:
  using Arguments = std::vector<clang::TemplateArgument>;

  template <class Partial, class Template>
  void check(Template& primary) {
    if (!primary.isCanonicalDecl()) return;
    llvm::SmallVector<Partial*> partials;
    primary.getPartialSpecializations(partials);
    // Matching may add instances.
    for (const auto* instance : llvm::to_vector(primary.specializations())) {
      if (instance->getSpecializationKind() != clang::TSK_ImplicitInstantiation ||
          llvm::isa<Partial*>(instance->getSpecializedTemplateOrPartial())) {
        continue;
      }
      const Arguments plain = without_spaces(instance->getTemplateArgs());
      if (plain.empty()) continue;
      const auto matches = [&](Partial* partial) {
        clang::sema::TemplateDeductionInfo details{instance->getLocation()};
        return unit_.sema().DeduceTemplateArguments(partial, plain, details) ==
               clang::TemplateDeductionResult::Success;
      };
      if (is_specialized_for(primary, plain) || llvm::any_of(partials, matches)) warn(*instance);
    }
  }

  void check(clang::FunctionTemplateDecl& primary) {
    if (!primary.isCanonicalDecl()) return;
    for (const clang::FunctionDecl* instance : primary.specializations()) {
      if (instance->getTemplateSpecializationKind() != clang::TSK_ImplicitInstantiation ||
          !instance->isUsed()) {
        continue;
      }
      const Arguments plain = without_spaces(*instance->getTemplateSpecializationArgs());
      if (!plain.empty() && is_specialized_for(primary, plain)) warn(*instance);
    }
  }

  static bool is_specialized_for(auto& primary, const Arguments& arguments) {
    void* unused = nullptr;
    const auto* found = primary.findSpecialization(arguments, unused);
    return found != nullptr &&
           found->getTemplateSpecializationKind() == clang::TSK_ExplicitSpecialization;
  }

  /// Empty if none has one.
  Arguments without_spaces(const clang::TemplateArgumentList& given) const {
    Arguments plain{given.asArray().begin(), given.asArray().end()};
    bool has_changed = false;
    for (clang::TemplateArgument& argument : plain) {
      if (argument.getKind() != clang::TemplateArgument::Type ||
          !argument.getAsType().hasAddressSpace()) {
        continue;
      }
      const clang::ASTContext& context = unit_.context();
      argument = clang::QualType{
          context.getCanonicalType(context.removeAddrSpaceQualType(argument.getAsType()))};
      has_changed = true;
    }
    return has_changed ? plain : Arguments{};
  }

  void warn(const auto& instance) {
    std::string name;
    llvm::raw_string_ostream text{name};
    instance.getNameForDiagnostic(text, unit_.context().getPrintingPolicy(), true);
    unit_.warn(instance.getPointOfInstantiation(),
               "'" + name +
                   "' does not use the specialisation for the same type without an address space: "
                   "write '__remove_address_space<T>::type' for 'T'");
  }

  TranslationUnit& unit_;
};

}  // namespace

void warn_of_missed_specializations(TranslationUnit& unit) {
  SpecializationChecker{unit}.check_all_in(*unit.context().getTranslationUnitDecl());
}

}  // namespace koine::compiler
