#include "compiler/library/library.hpp"

#include <algorithm>

#include "compiler/embedded.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

bool accepts_spaces(std::string_view declared, std::string_view given) {
  constexpr char generic = '0' + static_cast<char>(ir::Space::generic);
  return std::ranges::equal(declared, given, [](char parameter, char operand) {
    return parameter == generic || parameter == operand;
  });
}

}  // namespace

Library::Library(ir::Program& program, std::vector<std::string> intrinsics)
    : layers_{std::move(intrinsics)}, decoder_{program} {
  layers_.emplace_back(common_layer);
}

std::optional<ArchiveEntry> Library::find(std::string_view name,
                                          const std::vector<const ir::Type*>& operands) {
  const auto [known, is_new] = searches_.try_emplace({std::string{name}, operands});
  std::optional<ArchiveEntry>& found = known->second;
  if (!is_new) return found;

  const std::string spaces = spaces_key(operands);
  for (const std::string& layer : layers_) {
    const std::string prefix = signature_key(layer, name, operands);
    for (const ArchiveEntry& entry :
         search_archive(embedded::builtin_library(), prefix, SIZE_MAX)) {
      if (!accepts_spaces(entry.key.substr(prefix.size()), spaces)) continue;
      if (!found) found = entry;
      found->is_predicate |= entry.is_predicate;
    }
  }
  return found;
}

bool Library::has_any(std::string_view name) const {
  return std::ranges::any_of(layers_, [&](const std::string& layer) {
    return !search_archive(embedded::builtin_library(), formatted("{}:{}(", layer, name), 1)
                .empty();
  });
}

ir::Function* Library::load(const ArchiveEntry& entry) {
  ir::Function*& function = loaded_[entry.key];
  if (function == nullptr) function = &decoder_.decode(entry.function);
  return function;
}

}  // namespace koine::compiler
