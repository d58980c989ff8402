#include "runtime/command/stored_launch.hpp"

#include <bit>

#include "runtime/base/internals.hpp"
#include "runtime/memory/host_block.hpp"
#include "runtime/program/program_state.hpp"

namespace koine::detail {
namespace {

/// Kernels rely on a pipe's moving one way only while they run.
void check_pipes(const Signature& signature, std::span<const Binding::Bound> bound) {
  const std::vector<Parameter>& parameters = signature.parameters;
  for (std::size_t i = 0; i < bound.size(); ++i) {
    if (bound[i].kind != ArgumentView::Kind::pipe) continue;
    for (std::size_t j = 0; j < i; ++j) {
      if (bound[j].resource == bound[i].resource &&
          parameters[j].is_read != parameters[i].is_read) {
        fail(Reason::argument_value,
             "cannot launch '{}': '{}' and '{}' are one pipe, and no kernel may both read and "
             "write one",
             signature.name, parameters[j].name, parameters[i].name);
      }
    }
  }
}

StoredLaunch store_checked(const std::shared_ptr<KernelState>& kernel, Binding binding,
                           const Shape& shape) {
  check_pipes(kernel->signature(), binding.arguments());
  StoredLaunch launch{kernel, std::move(binding), shape};
  launch.checked();
  return launch;
}

}  // namespace

StoredLaunch StoredLaunch::make(const std::shared_ptr<KernelState>& kernel, const Range& range,
                                std::span<const ArgumentView> arguments) {
  const Shape shape = shape_for(range, kernel->description(), kernel->limits());
  Binding binding;
  binding.bind(*kernel, arguments);
  return store_checked(kernel, std::move(binding), shape);
}

StoredLaunch StoredLaunch::with_argument(std::string_view parameter,
                                         const ArgumentView& value) const {
  const Signature& signature = kernel->signature();
  const auto found = std::ranges::find(signature.parameters, parameter, &Parameter::name);
  if (found == signature.parameters.end()) {
    fail(Reason::unknown_name, "'{}' has no parameter '{}'", signature.name, parameter);
  }
  Binding changed = binding;
  changed.rebind(*kernel, found - signature.parameters.begin(), value);
  StoredLaunch launch = store_checked(kernel, std::move(changed), shape);
  launch.keep_shared_memory();
  return launch;
}

std::vector<PipeState*> StoredLaunch::pipes() const {
  std::vector<PipeState*> found;
  for (const Binding::Bound& bound : binding.arguments()) {
    if (bound.kind == ArgumentView::Kind::pipe) {
      found.push_back(static_cast<PipeState*>(bound.resource));
    }
  }
  return found;
}

void StoredLaunch::keep_shared_memory() {
  for (const Binding::Bound& bound : binding.arguments()) {
    if (bound.kind != ArgumentView::Kind::address || bound.resource != nullptr) continue;
    if (auto block = HostBlock::around(std::bit_cast<const std::byte*>(bound.word))) {
      resources.push_back(std::move(block));
    }
  }
}

}  // namespace koine::detail
