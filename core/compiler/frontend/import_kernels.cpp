// Which functions of a unit are the program's kernels, and under which names.

#include "compiler/frontend/clang_versions.hpp"
#include "compiler/frontend/cpp_names.hpp"
#include "compiler/frontend/kernel_templates.hpp"
#include "compiler/frontend/linkage.hpp"
#include "compiler/frontend/record_parts.hpp"
#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"
#include "support/instance_names.hpp"

namespace koine::compiler {
namespace {

/// OpenCL C's rule, but that `size_t` passes: it has 64 bits on every device.
bool host_can_give(const clang::ASTContext& context, clang::QualType type, bool is_member) {
  type = context.getBaseElementType(type);
  if (type->isBooleanType() || type->isNullPtrType() || type->isAtomicType() || type->isEventT() ||
      type->isReserveIDT() || type->isClkEventT()) {
    return false;
  }
  if (const auto* choice = type->getAs<clang::EnumType>())
    return host_can_give(context, choice->getDecl()->getIntegerType(), is_member);
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (record == nullptr) return !is_member || !type->isOpenCLSpecificType();
  return llvm::all_of(parts_of(*record), [&](const RecordPart& part) {
    return part.field == nullptr || host_can_give(context, part.field->getType(), true);
  });
}

}  // namespace

void Importer::import_kernels() {
  for (const clang::Decl* declaration : declarations_in(context_)) {
    if (linkage_.is_for_late_instance()) break;
    if (const clang::FunctionTemplateDecl* generic = as_kernel_template(declaration)) {
      for (const clang::FunctionDecl* instance : generic->specializations()) {
        const clang::TemplateSpecializationKind kind = instance->getTemplateSpecializationKind();
        if (instance->isDefined() && (kind == clang::TSK_ExplicitInstantiationDefinition ||
                                      kind == clang::TSK_ExplicitSpecialization)) {
          add_kernel(instance, tidy_instance_name(qualified_name(*instance)));
        }
      }
    }
    const auto* kernel = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (kernel != nullptr && kernel->doesThisDeclarationHaveABody() &&
        kernel->hasAttr<KernelAttribute>() && kernel->getPrimaryTemplate() == nullptr) {
      add_kernel(kernel, kernel->getNameAsString());
    }
  }
  for (std::size_t i = 0; i < unit_.instances().size(); ++i) {
    const clang::FunctionDecl* instance = instance_at(context_, i);
    if (instance == nullptr) refuse({}, formatted("'{}' is no kernel", unit_.instances()[i]));
    add_kernel(instance, unit_.instances()[i]);
  }
}

void Importer::add_kernel(const clang::FunctionDecl* kernel, const std::string& name) {
  ir::Function* imported = function(kernel, kernel->getLocation());
  if (imported->role != ir::Function::Role::kernel)
    refuse(kernel->getLocation(), formatted("'{}' is no kernel: put 'kernel' before it", name));
  std::vector<ir::Function*>& kernels = program_.kernels;
  if (is_cpp_) {
    if (const auto namesake = std::ranges::find(kernels, name, &ir::Function::name);
        namesake != kernels.end()) {
      if (is_instance_name(name)) return;
      refuse(kernel->getLocation(),
             formatted("another kernel is named '{}', and the host tells kernels apart by that "
                       "alone: rename one",
                       name));
    }
    // One instance can be listed under two spellings.
    if (llvm::is_contained(kernels, imported)) imported = &ir::clone(program_, *imported);
    imported->name = name;
  }
  kernels.push_back(imported);
}

void Importer::check_kernel_parameter(const clang::ParmVarDecl* parameter) {
  const clang::QualType declared = parameter->getType();
  const auto refuse_type = [&](std::string_view cure) {
    refuse(
        parameter->getLocation(),
        formatted("'{}' cannot be the type of a kernel's parameter: {}",
                  declared.getUnqualifiedType().getAsString(context_.getPrintingPolicy()), cure));
  };
  if (declared->isPointerType() || declared->isReferenceType()) {
    const ir::Space space = type(declared, parameter->getLocation())->pointee.space;
    if (space == ir::Space::private_ || space == ir::Space::generic)
      refuse_type("it must point to 'global', 'constant' or 'local' memory");
  } else if (is_pinned(declared)) {
    refuse_type("the host copies its bytes, so it can have no copy constructor or destructor");
  } else if (!host_can_give(context_, declared, false)) {
    refuse_type("the host can give no 'bool', event or atomic object; use an integer");
  }
}

}  // namespace koine::compiler
