#pragma once

// The packed built-in library: an index sorted by key, searched where it lies, so that its size
// costs a kernel nothing.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/type.hpp"

namespace koine::compiler {

struct ArchiveEntry {
  std::string_view key;       ///< `signature_key`, then `spaces_key`.
  std::string_view spelling;  ///< Of an `INTRINSIC`; empty for a function.
  std::string_view function;  ///< Encoded; empty if only OpenCL drivers have it.
  bool is_standard = false;
  bool is_predicate = false;
};

/// The layer that every target has, under its own intrinsics.
inline constexpr std::string_view common_layer = "common";

/// `cuda:fract(float,float*)`
std::string signature_key(std::string_view layer, std::string_view name,
                          const std::vector<const ir::Type*>& parameters);
/// A digit for each pointer. Generic sorts last, so a search meets the most specific match first.
std::string spaces_key(const std::vector<const ir::Type*>& parameters);

std::string pack_archive(std::vector<ArchiveEntry> entries);
/// The entries whose keys begin with `prefix`, in order, and at most `limit` of them.
std::vector<ArchiveEntry> search_archive(std::string_view archive, std::string_view prefix,
                                         std::size_t limit);

}  // namespace koine::compiler
