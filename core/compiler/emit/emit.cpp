#include "compiler/emit/emit.hpp"

#include <algorithm>

#include "compiler/emit/expression_printer.hpp"
#include "compiler/emit/line_writer.hpp"
#include "compiler/emit/unit_divider.hpp"
#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

std::string alignment_attribute(std::uint64_t alignment) {
  return formatted(" __attribute__((aligned({})))", alignment);
}

/// NVRTC copies a file's name into the PTX of a debug build as it is, where a quote would end it.
std::vector<std::string> nameable_files(const ir::Program& program, const Target& target,
                                        const Options& options) {
  std::vector<std::string> files = program.files;
  const bool has_lines = options.debug_info || options.line_info || !options.optimize;
  if (target.language.spelling != Language::Spelling::cpp || !has_lines) return files;
  for (std::string& file : files)
    std::ranges::replace_if(file, [](char c) { return c == '"' || c == '\n'; }, '_');
  return files;
}

class ProgramPrinter {
 public:
  ProgramPrinter(const ir::Program& program, const Target& target,
                 const std::vector<std::string>& files)
      : inventory_{program},
        names_{inventory_, target},
        syntax_{target.language.spelling == Language::Spelling::cpp ? cpp_syntax(names_)
                                                                    : opencl_syntax(names_)},
        lines_{files},
        out_{lines_.text()},
        expressions_{*syntax_, names_, out_} {}

  Emitted print(const Options& options) && {
    lines_.add_lines(syntax_->preamble(inventory_, options));
    for (const ir::Record* record : inventory_.records)
      lines_.add_lines(syntax_->forward_declaration(record));
    for (const ir::Record* record : inventory_.records) define(*record);
    UnitDivider divider;
    divider.add(lines_.take_piece());
    for (ir::Variable* variable : inventory_.statics) {
      if (!variable->initializer) continue;
      lines_.start_line();
      declare(*variable, names_.of(variable), variable->initializer);
      out_ += ';';
      divider.add(lines_.take_piece(), *variable);
    }
    for (ir::Function* function : inventory_.functions) {
      define(*function);
      divider.add(lines_.take_piece(), *function);
    }
    lines_.add_lines(syntax_->postamble());
    divider.add(lines_.take_piece());

    auto [pieces, units, unit_of] = std::move(divider).divide();
    Emitted emitted{std::move(pieces)};
    for (auto& roots : units) emitted.units.push_back({syntax_->format(), "", std::move(roots)});
    if (units.empty()) emitted.units.push_back({syntax_->format()});
    for (const auto& [function, unit] : unit_of) {
      emitted.entry_points[function] = {names_.of(function), unit};
    }
    return emitted;
  }

 private:
  void define(const ir::Record& record) {
    if (!record.is_complete) return;
    const bool is_natural = record.has_natural_layout();
    lines_.start_line();
    out_ += record.is_union ? "union " : "struct ";
    if (!is_natural) out_ += formatted("__attribute__((packed, aligned({}))) ", record.alignment);
    out_ += names_.of(&record) + " ";
    const std::size_t opened = lines_.open();
    for (std::size_t i = 0; i < record.fields.size(); ++i) {
      const ir::Field& field = record.fields[i];
      lines_.start_line();
      out_ += syntax_->declarator(field.type, {.is_volatile = field.is_volatile},
                                  names_.of(&record, i));
      // Compilers for Arm align no vector beyond 16 bytes unless they are told to.
      if (field.alignment > (is_natural ? 16 : 1)) out_ += alignment_attribute(field.alignment);
      out_ += ';';
    }
    lines_.close(opened);
    out_ += ';';
  }

  void define(const ir::Function& function) {
    if (function.origin != ir::Origin::user) {
      lines_.leave_user_code();
      lines_.add_lines("\n");
    }
    names_.enter(function);
    const Namer::Scope scope{names_};
    std::string parameters;
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      const ir::Variable* parameter = function.parameters[i];
      // A verbatim body has variables of its own, whose names the namer does not see.
      const std::string name =
          function.verbatim_body.empty() ? names_.declare(parameter) : formatted("operand_{}", i);
      parameters += (i == 0 ? "" : ", ") + declarator(*parameter, name);
    }
    lines_.start_line(function.where);
    out_ += syntax_->function_prefix(function);
    out_ += syntax_->declarator(
        function.result, {},
        formatted("{}({})", names_.of(&function), parameters.empty() ? "void" : parameters));
    out_ += ' ';
    const std::size_t opened = lines_.open();
    if (!function.verbatim_body.empty()) print_verbatim(function.verbatim_body);
    for (const ir::Variable* temporary : function.temporaries) {
      lines_.start(function.where);
      declare(*temporary, names_.declare(temporary), std::nullopt);
      out_ += ';';
    }
    for (const ir::Statement& statement : function.body) print(statement);
    lines_.close(opened);
  }

  void print_verbatim(std::string_view body) {
    std::string text = "  ";
    for (const char character : body) {
      text += character == '$' ? "operand_" : character == '\n' ? "\n  " : std::string{character};
    }
    lines_.add_lines(text);
  }

  std::string declarator(const ir::Variable& variable, const std::string& name) const {
    return syntax_->declarator(
        variable.type, variable.qualifiers,
        variable.is_restrict ? std::string{syntax_->restrict_keyword()} + name : name);
  }

  void declare(const ir::Variable& variable, const std::string& name,
               const std::optional<ir::Expression>& value) {
    out_ += syntax_->variable_prefix(variable);
    out_ += declarator(variable, name);
    if (variable.alignment != 0) out_ += alignment_attribute(variable.alignment);
    if (!value) return;
    out_ += " = ";
    expressions_.print_initializer(*value);
  }

  void print(const ir::Statement& statement) {
    const auto* loop = statement.as<ir::Loop>();
    if (loop != nullptr && loop->unroll) {
      lines_.add_lines(*loop->unroll == 0 ? "#pragma unroll"
                                          : formatted("#pragma unroll {}", *loop->unroll));
    }
    lines_.start(statement.where);
    print_here(statement);
  }

  void print_here(const ir::Statement& statement) {
    std::visit(
        Overloaded{
            [&](const ir::Block& block) { print(block); },
            [&](const ir::Declare& declared) {
              declare(*declared.variable, names_.declare(declared.variable), declared.value);
              out_ += ';';
            },
            [&](const ir::Evaluate& evaluated) { print_between("", evaluated.value, ";"); },
            [&](const ir::If& branch) { print(branch); },
            [&](const ir::Loop& loop) { print(loop); },
            [&](const ir::Switch& choice) {
              print_between("switch (", choice.value, ") ");
              print(choice.body);
            },
            // C wants a statement after a label, and a declaration is none.
            [&](const ir::Case& label) {
              label.value ? print_between("case ", *label.value, ":;") : void(out_ += "default:;");
            },
            [&](const ir::Label& label) { out_ += names_.of_label(label.name) + ":;"; },
            [&](const ir::Goto& jump) { out_ += "goto " + names_.of_label(jump.label) + ";"; },
            [&](const ir::Break&) { out_ += "break;"; },
            [&](const ir::Continue&) { out_ += "continue;"; },
            [&](const ir::Return& exit) {
              exit.value ? print_between("return ", *exit.value, ";") : void(out_ += "return;");
            },
        },
        statement.kind);
  }

  void print(const ir::Block& block) {
    const Namer::Scope scope{names_};
    const std::size_t opened = lines_.open();
    for (const ir::Statement& statement : block) print(statement);
    lines_.close(opened);
  }

  void print(const ir::If& branch) {
    print_between("if (", branch.condition, ") ");
    print(branch.then);
    if (branch.otherwise.empty()) return;
    const ir::Statement& first = branch.otherwise.front();
    if (branch.otherwise.size() == 1 && first.is<ir::If>()) {
      first.where.line != 0 ? lines_.start(first.where) : void(out_ += ' ');
      out_ += "else ";
      print_here(first);
    } else {
      out_ += " else ";
      print(branch.otherwise);
    }
  }

  void print(const ir::Loop& loop) {
    const Namer::Scope scope{names_};
    if (loop.form == ir::Loop::Form::do_while) {
      out_ += "do ";
      print(loop.body);
      return print_between(" while (", *loop.condition, ");");
    }
    if (loop.form == ir::Loop::Form::while_) {
      print_between("while (", *loop.condition, ") ");
    } else {
      out_ += "for (";
      loop.start.empty() ? void(out_ += ';') : print_here(loop.start.front());
      if (loop.condition) print_between(" ", *loop.condition, "");
      out_ += ';';
      if (loop.step) print_between(" ", *loop.step, "");
      out_ += ") ";
    }
    print(loop.body);
  }

  void print_between(std::string_view before, const ir::Expression& value, std::string_view after) {
    out_ += before;
    expressions_.print(value);
    out_ += after;
  }

  Inventory inventory_;
  Namer names_;
  std::unique_ptr<Syntax> syntax_;
  LineWriter lines_;
  std::string& out_;
  ExpressionPrinter expressions_;
};

}  // namespace

Emitted emit(const ir::Program& program, const Target& target, const Options& options) {
  const std::vector<std::string> files = nameable_files(program, target, options);
  return ProgramPrinter{program, target, files}.print(options);
}

}  // namespace koine::compiler
