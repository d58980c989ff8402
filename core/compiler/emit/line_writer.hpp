#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/ir/expression.hpp"
#include "module/module.hpp"

namespace koine::compiler {

/// Indented text in which each of the user's statements has the line number it came from, with as
/// few `#line` directives as that takes.
class LineWriter {
 public:
  explicit LineWriter(const std::vector<std::string>& files) : files_{files} {}

  /// For appending to the line in hand; what is appended must hold no line end.
  std::string& text() { return text_; }
  /// Whole lines, as they are.
  void add_lines(std::string_view lines);

  /// Begins a statement: on the line in hand if that is where it came from, else on a new one.
  void start(ir::Location where);
  /// Always on a new line.
  void start_line(ir::Location where = {});
  /// What follows is Koine's own, so it is given no line of the user's.
  void leave_user_code();

  /// Writes an opening brace, and gives the position that `close` wants.
  std::size_t open();
  /// The closing brace stays on the line of its opening one if all between them did.
  void close(std::size_t opened_at);

  /// Ends the line in hand, and gives up all that has been written since the last call.
  module::Piece take_piece();

 private:
  void end_line();

  static constexpr std::uint32_t own_file = UINT32_MAX;

  const std::vector<std::string>& files_;
  std::string text_;
  std::string first_line_;  ///< A directive that says where `text_` begins.
  bool has_directives_ = false;
  std::size_t line_start_ = 0;
  unsigned depth_ = 0;
  // What the vendor's compiler takes the line in hand to be.
  std::uint32_t file_ = own_file;
  std::uint32_t line_ = 1;
  std::uint32_t physical_line_ = 1;
};

}  // namespace koine::compiler
