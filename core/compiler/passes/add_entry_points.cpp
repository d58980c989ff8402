#include "compiler/passes/add_entry_points.hpp"

#include <algorithm>

#include "compiler/passes/entry_builder.hpp"

namespace koine::compiler {
namespace {

using Query = ir::RangeQuery::Kind;

bool observes_groups(const ir::Function& kernel) {
  return kernel.synchronizes ||
         std::ranges::any_of(kernel.parameters, [](const ir::Variable* parameter) {
           const ir::Type* type = parameter->type;
           if (type->is_pointer()) return type->pointee.space == ir::Space::local;
           const auto* query =
               parameter->ambient ? std::get_if<ir::RangeQuery>(&*parameter->ambient) : nullptr;
           return query != nullptr && query->kind >= Query::local_id;
         });
}

/// Testing a dimension that the kernel never asks about would cost every launch for a rare case.
std::array<bool, 3> dimensions_to_pad(const ir::Function& kernel) {
  std::array<bool, 3> padded{true, false, false};
  for (const ir::Variable* parameter : kernel.parameters) {
    const auto* query =
        parameter->ambient ? std::get_if<ir::RangeQuery>(&*parameter->ambient) : nullptr;
    if (query != nullptr && query->kind == Query::global_id) padded.at(query->dimension) = true;
  }
  return padded;
}

LaunchableKernel make_launchable(ir::Program& program, ir::Function& kernel, const Target& target) {
  using Covers = module::EntryPoint::Covers;
  const LocalLayout locals{program, kernel, target};
  LaunchableKernel launchable{{

      .observes_groups = observes_groups(kernel),
      .largest_group = locals.largest_group(),
      .local_size = locals.size(),
      .dynamic_local_size = locals.is_dynamic() ? locals.size() : 0,
      .payload_words = kernel.payload_words,
  }};
  module::Kernel& description = launchable.description;

  module::EntryPoint whole{.covers = Covers::whole_range};
  if (target.has_hardware_threads && !description.observes_groups)
    whole.padded = dimensions_to_pad(kernel);
  description.entry_points = {whole, {.covers = Covers::region}};
  if (kernel.role == ir::Function::Role::child)
    description.entry_points = {{.covers = Covers::child_regions}};
  for (module::EntryPoint& entry : description.entry_points) {
    ir::Function& function = build_entry_point(program, kernel, locals, target, entry);
    program.entry_points.push_back(&function);
    launchable.entry_points.push_back(&function);
  }
  return launchable;
}

}  // namespace

std::vector<LaunchableKernel> add_entry_points(ir::Program& program, const Target& target) {
  std::vector<LaunchableKernel> kernels;
  kernels.reserve(program.kernels.size());
  for (ir::Function* kernel : program.kernels) {
    // Only then does the vendor's compiler see what each entry point knows.
    kernel->inlining = ir::Function::Inlining::always;
    kernels.push_back(make_launchable(program, *kernel, target));
  }
  return kernels;
}

}  // namespace koine::compiler
