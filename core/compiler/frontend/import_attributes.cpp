// What a function's attributes ask of its inlining, its work-groups and its sub-groups.

#include <bit>
#include <span>

#include "compiler/frontend/clang_versions.hpp"
#include "compiler/frontend/dialect.hpp"
#include "compiler/frontend/importer.hpp"
#include "support/formatted.hpp"
#include "support/text.hpp"

namespace koine::compiler {

std::optional<Importer::StatedSizes> Importer::annotated_sizes(const clang::FunctionDecl* kernel,
                                                               const SizeAttribute& attribute) {
  for (const auto* annotation : kernel->specific_attrs<clang::AnnotateAttr>()) {
    if (std::string_view{annotation->getAnnotation()} != attribute.name) continue;
    StatedSizes stated{.where = annotation->getLocation()};
    if (!kernel->hasAttr<KernelAttribute>())
      refuse(stated.where, formatted("'{}' is only for kernels", attribute.name));
    if (annotation->args_size() != attribute.count) {
      refuse(stated.where, formatted("'{}' takes {} sizes, not {}", attribute.name, attribute.count,
                                     annotation->args_size()));
    }
    for (const auto& [position, argument] : llvm::enumerate(annotation->args())) {
      const std::optional<llvm::APSInt> size = argument->getIntegerConstantExpr(context_);
      if (!size || !size->isStrictlyPositive() || size->getActiveBits() > 32) {
        refuse(argument->getExprLoc(),
               formatted("'{}' takes positive integers of at most 32 bits", attribute.name));
      }
      stated.sizes.at(position) = static_cast<std::uint32_t>(size->getZExtValue());
    }
    return stated;
  }
  return std::nullopt;
}

void Importer::apply_attributes(const clang::FunctionDecl* declaration, ir::Function& function) {
  using Inlining = ir::Function::Inlining;
  if (declaration->hasAttr<clang::AlwaysInlineAttr>()) function.inlining = Inlining::always;
  if (declaration->hasAttr<clang::NoInlineAttr>()) function.inlining = Inlining::never;

  const auto group_size = [&](const auto* own, const SizeAttribute& attribute) {
    if (own == nullptr) return annotated_sizes(declaration, attribute);
    return std::optional{StatedSizes{dimensions_of(*own, context_), own->getLocation()}};
  };
  const auto required = group_size(declaration->getAttr<clang::ReqdWorkGroupSizeAttr>(),
                                   size_attributes::required_group);
  const auto hinted = group_size(declaration->getAttr<clang::WorkGroupSizeHintAttr>(),
                                 size_attributes::hinted_group);
  auto lanes = annotated_sizes(declaration, size_attributes::required_sub_group);
  if (const auto* own = declaration->getAttr<clang::OpenCLIntelReqdSubGroupSizeAttr>())
    lanes = StatedSizes{{own->getSubGroupSize()}, own->getLocation()};
  if (!declaration->hasAttr<KernelAttribute>()) return;

  function.role = ir::Function::Role::kernel;
  const clang::LangOptions& language = context_.getLangOpts();
  function.needs_uniform_groups =
      language.getOpenCLCompatibleVersion() < 200 || language.OffloadUniformBlock;
  if (required) function.required_group_size = required->sizes;
  if (lanes) {
    constexpr std::uint32_t most_lanes = 64;
    if (!std::has_single_bit(lanes->sizes[0]) || lanes->sizes[0] > most_lanes)
      refuse(lanes->where, "a sub-group's size is 1, 2, 4, 8, 16, 32 or 64");
    function.required_sub_group_size = lanes->sizes[0];
  }

  std::vector<std::string> spelled;  // As `clGetKernelInfo` gives them.
  const auto spell = [&](const std::optional<StatedSizes>& stated, const SizeAttribute& attribute) {
    if (!stated) return;
    const std::span sizes{stated->sizes.data(), attribute.count};
    const auto digits = [](std::uint32_t size) { return std::to_string(size); };
    spelled.push_back(formatted("{}({})", attribute.name, joined(sizes, ",", digits)));
  };
  spell(required, size_attributes::required_group);
  spell(hinted, size_attributes::hinted_group);
  if (const auto* hint = declaration->getAttr<clang::VecTypeHintAttr>())
    spelled.push_back(formatted("vec_type_hint({})", hint->getTypeHint().getAsString()));
  spell(lanes, size_attributes::required_sub_group);
  function.attributes = joined(spelled, " ");
}

}  // namespace koine::compiler
