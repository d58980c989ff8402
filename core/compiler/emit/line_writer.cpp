#include "compiler/emit/line_writer.hpp"

#include <algorithm>
#include <utility>

#include "compiler/line_directive.hpp"

namespace koine::compiler {
namespace {

constexpr std::string_view own_name = "<koine>";
constexpr std::size_t comfortable_width = 100;
constexpr std::uint32_t most_blank_lines = 2;
/// Deeper code is indented no further, or the text would grow with the square of its depth.
constexpr unsigned deepest_indent = 24;

}  // namespace

void LineWriter::end_line() {
  text_ += '\n';
  line_start_ = text_.size();
  ++line_;
  ++physical_line_;
}

void LineWriter::add_lines(std::string_view lines) {
  if (text_.size() != line_start_) end_line();
  while (!lines.empty()) {
    const std::size_t end = std::min(lines.find('\n'), lines.size());
    text_ += lines.substr(0, end);
    end_line();
    lines.remove_prefix(std::min(end + 1, lines.size()));
  }
}

void LineWriter::start(ir::Location where) {
  const std::size_t width = text_.size() - line_start_;
  if (where.line != line_ || where.file != file_ || width == 0 || width > comfortable_width) {
    return start_line(where);
  }
  text_ += ' ';
}

void LineWriter::start_line(ir::Location where) {
  if (text_.size() != line_start_) end_line();
  if (where.line != 0) {
    const bool is_just_ahead =
        where.file == file_ && where.line >= line_ && where.line - line_ <= most_blank_lines;
    while (is_just_ahead && line_ < where.line) end_line();
    if (!is_just_ahead) {
      add_lines(where.file == file_ ? formatted("#line {}", where.line)
                                    : line_directive(where.line, files_[where.file]));
      has_directives_ = true;
      file_ = where.file;
      line_ = where.line;
    }
  }
  text_.append(std::size_t{2} * std::min(depth_, deepest_indent), ' ');
}

void LineWriter::leave_user_code() {
  if (file_ == own_file) return;
  add_lines("");
  add_lines(line_directive(physical_line_ + 1, own_name));
  file_ = own_file;
}

module::Piece LineWriter::take_piece() {
  add_lines("");
  module::Piece piece{std::exchange(text_, {}), std::exchange(first_line_, {})};
  line_start_ = 0;
  if (has_directives_) {
    first_line_ = file_ == own_file ? line_directive(physical_line_, own_name)
                                    : line_directive(line_, files_[file_]);
  }
  return piece;
}

std::size_t LineWriter::open() {
  text_ += '{';
  ++depth_;
  return text_.size();
}

void LineWriter::close(std::size_t opened_at) {
  --depth_;
  if (line_start_ < opened_at) {
    text_ += " }";
    return;
  }
  start_line();
  text_ += '}';
}

}  // namespace koine::compiler
