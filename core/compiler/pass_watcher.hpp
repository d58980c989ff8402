#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/program.hpp"
#include "compiler/target.hpp"

namespace koine::compiler {

/// Looks at the tree between passes. `KOINE_VERIFY=1` has it verify the tree, and
/// `-koine-dump-passes` has it keep the text of each stage that differs from the last.
class PassWatcher {
 public:
  PassWatcher(const ir::Program& program, const Target& target, const Options& options);

  /// The pass may have changed any function.
  void after(std::string_view pass);
  void after(std::string_view pass, const std::vector<ir::Function*>& changed);

  const std::string& dumps() const { return dumps_; }

 private:
  const ir::Program& program_;
  const Target& target_;
  const Options& options_;
  bool verifies_;
  std::string last_text_;
  std::string dumps_;
};

}  // namespace koine::compiler
