#include "compiler/pass_watcher.hpp"

#include "compiler/emit/emit.hpp"
#include "compiler/ir/verify.hpp"
#include "compiler/ir/walk.hpp"
#include "support/environment.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {

PassWatcher::PassWatcher(const ir::Program& program, const Target& target, const Options& options)
    : program_{program},
      target_{target},
      options_{options},
      verifies_{environment("KOINE_VERIFY") == "1"} {}

void PassWatcher::after(std::string_view pass) {
  if (verifies_ || options_.dump_passes) after(pass, ir::reachable(program_));
}

void PassWatcher::after(std::string_view pass, const std::vector<ir::Function*>& changed) {
  if (verifies_) {
    for (ir::Function* function : changed) ir::verify(*function, pass);
  }
  if (!options_.dump_passes) return;
  std::string text;
  for (const module::Piece& piece : emit(program_, target_, options_).pieces) text += piece.text;
  if (text == last_text_) return;
  dumps_ += formatted("// After {}:\n{}\n", pass, text);
  last_text_ = std::move(text);
}

}  // namespace koine::compiler
