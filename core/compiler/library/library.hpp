#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/library/archive.hpp"
#include "compiler/library/tree_codec.hpp"

namespace koine::compiler {

/// The built-in library as one target sees it, and the part that one program has taken from it.
class Library {
 public:
  Library(ir::Program& program, std::vector<std::string> intrinsics);

  /// The definition that takes these operands: the target's own, else the common one.
  std::optional<ArchiveEntry> find(std::string_view name,
                                   const std::vector<const ir::Type*>& operands);
  bool has_any(std::string_view name) const;
  /// Adds the function to the program, the first time.
  ir::Function* load(const ArchiveEntry& entry);

 private:
  std::vector<std::string> layers_;
  FunctionDecoder decoder_;
  std::map<std::pair<std::string, std::vector<const ir::Type*>>, std::optional<ArchiveEntry>>
      searches_;
  std::map<std::string_view, ir::Function*> loaded_;
};

}  // namespace koine::compiler
