#include "compiler/lower/local_layout.hpp"

#include <algorithm>

namespace koine::compiler {
namespace {

// In words of 8 bytes, as core/builtins/library.h promises them.
constexpr std::uint64_t group_scratch_words = 128;
constexpr std::uint64_t extra_item_scratch_words = 8;

/// No GPU has larger groups, and scratch for them leaves room in the 32 KB that every device has.
constexpr std::uint32_t usual_largest_group = 1024;

}  // namespace

LocalLayout::LocalLayout(ir::Program& program, const ir::Function& kernel, const Target& target) {
  const auto scratch = [&](const ir::Variable* pointer, std::uint64_t words) {
    return ir::Variable{.name = pointer->name,
                        .type = program.types.array(pointer->type->element, words),
                        .qualifiers = {ir::Space::local}};
  };
  for (const ir::Variable* pointer : kernel.parameters) {
    if (!pointer->ambient) continue;
    ir::Variable variable;
    if (const auto* declared = std::get_if<ir::LocalStorage>(&*pointer->ambient)) {
      variable = *declared->variable;
    } else if (pointer->ambient == ir::Ambient{ir::Provided::group_scratch}) {
      variable = scratch(pointer, group_scratch_words);
    } else if (pointer->ambient == ir::Ambient{ir::Provided::item_scratch}) {
      const auto& required = kernel.required_group_size;
      largest_group_ =
          required ? (*required)[0] * (*required)[1] * (*required)[2] : usual_largest_group;
      variable = scratch(pointer, largest_group_ + extra_item_scratch_words);
    } else {
      continue;
    }
    const std::uint64_t offset =
        ir::round_up(size_, std::max(variable.alignment, variable.type->alignment()));
    size_ = offset + variable.type->size();
    storage_[pointer] = {std::move(variable), offset};
  }
  is_dynamic_ = target.static_local_limit && size_ > *target.static_local_limit;
}

const LocalLayout::Storage* LocalLayout::storage_for(const ir::Variable* ambient) const {
  const auto found = storage_.find(ambient);
  return found != storage_.end() ? &found->second : nullptr;
}

}  // namespace koine::compiler
