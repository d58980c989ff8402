#include "compiler/lower/lower_printf.hpp"

#include <algorithm>
#include <charconv>
#include <string_view>

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

struct Conversion {
  std::string_view text;  ///< `%5.2v4hlf`
  unsigned lanes = 1;

  bool is_one_of(std::string_view letters) const {
    return letters.find(text.back()) != letters.npos;
  }
};

std::vector<Conversion> conversions_in(std::string_view format) {
  std::vector<Conversion> conversions;
  for (std::size_t start = format.find('%'); start != format.npos; start = format.find('%')) {
    format.remove_prefix(start);
    const std::size_t last = format.find_first_not_of("-+ #0123456789.vhlzjtL", 1);
    Conversion conversion{format.substr(0, last == format.npos ? last : last + 1)};
    if (const std::size_t vector = conversion.text.find('v'); vector != format.npos) {
      std::from_chars(&format[vector] + 1, format.data() + format.size(), conversion.lanes);
    }
    if (conversion.text != "%%") conversions.push_back(conversion);
    format.remove_prefix(conversion.text.size());
  }
  return conversions;
}

/// The text that a pointer plainly points to the start of.
std::optional<std::string> pointed_text(const ir::Expression& pointer) {
  if (pointer.is<ir::Convert>()) return pointed_text(pointer[0]);
  const ir::Variable* variable = ir::variable_of(pointer.is<ir::Decay>() ? pointer[0] : pointer);
  if (variable == nullptr || !variable->initializer) return std::nullopt;
  return variable->type->is_pointer() && variable->qualifiers.space == ir::Space::constant
             ? pointed_text(*variable->initializer)
             : ir::text_of(*variable);
}

class PrintLowering {
 public:
  PrintLowering(ir::Program& program, module::Module& module)
      : program_{program}, types_{program.types}, module_{module} {}

  void run() {
    const std::vector<ir::Function*> functions = ir::reachable(program_);
    for (ir::Function* function : functions) {
      ir::for_each_expression(function->body, [&](ir::Expression& expression) {
        const auto* call = expression.as<ir::Builtin>();
        if (call != nullptr && call->name == "printf")
          expression.become(lowered(*function, expression));
      });
    }
    if (string_number_ != nullptr) define_string_number(ir::static_variables(functions));
  }

 private:
  ir::Expression lowered(ir::Function& function, ir::Expression& call) {
    const std::optional<std::string> format = pointed_text(call[0]);
    if (!format) {
      program_.refuse(
          call.where,
          "the format of printf must be known when the kernel is built: "
          "give it a string literal, directly or through calls and variables that do not change");
    }
    const std::vector<Conversion> conversions = conversions_in(*format);
    if (conversions.size() >= call.operands.size()) {
      program_.refuse(call.where, formatted("printf has no argument for '{}'",
                                            conversions[call.operands.size() - 1].text));
    }

    module::PrintFormat entry{*format};
    std::vector<ir::Expression> steps;
    auto words = ir::list(word(module_.print_formats.size() + 1));
    for (std::size_t i = 1; i < call.operands.size(); ++i) {
      if (i > conversions.size()) {
        steps.push_back(call.take(i));
        continue;
      }
      const Conversion& conversion = conversions[i - 1];
      check(conversion, call[i].type, call.where);
      entry.lanes.push_back(conversion.lanes);
      ir::Expression value = call.take(i);
      if (conversion.lanes > 1) value = ir::reusable(program_, function, std::move(value), steps);
      for (unsigned lane = 0; lane < conversion.lanes; ++lane) {
        words.push_back(word_for(conversion, ir::lane_of(types_, value, lane)));
      }
    }
    module_.print_formats.push_back(std::move(entry));

    const ir::Type* array = types_.array(word_type(), words.size());
    ir::Expression count = ir::constant(types_.scalar(Scalar::u32), std::ssize(words));
    ir::Expression record =
        ir::node(ir::Temporary{}, array, ir::Expression{ir::Aggregate{}, array, std::move(words)});
    return ir::after(std::move(steps),
                     ir::builtin("koine_print", call.type,
                                 ir::list(ir::decay(types_, std::move(record)), std::move(count))));
  }

  void check(const Conversion& conversion, const ir::Type* type, ir::Location where) const {
    if (!conversion.is_one_of("diouxXcfFeEgGaAsp")) {
      program_.refuse(where,
                      formatted("'{}' is no conversion of OpenCL C's printf", conversion.text));
    }
    const bool is_text = type->is_pointer() && type->pointee.space == ir::Space::constant;
    const bool suits = conversion.is_one_of("s")          ? is_text
                       : conversion.is_one_of("fFeEgGaA") ? type->is_number()
                                                          : type->is_number() || type->is_pointer();
    if (!suits || type->lanes() != conversion.lanes) {
      program_.refuse(where,
                      formatted("printf cannot print a value of type '{}' with '{}'{}",
                                ir::type_name(type), conversion.text,
                                conversion.is_one_of("s") ? ", which takes a string literal" : ""));
    }
  }

  /// A number of the wrong kind, which Clang has warned of, is converted.
  ir::Expression word_for(const Conversion& conversion, ir::Expression value) {
    if (conversion.is_one_of("s")) return string_word(std::move(value));
    if (!conversion.is_one_of("fFeEgGaA")) {
      if (value.type->is_floating())
        value = ir::convert(types_.scalar(Scalar::i64), std::move(value));
      return ir::convert(word_type(), std::move(value));
    }
    if (value.type->is(Scalar::f64)) return ir::reinterpret(word_type(), std::move(value));
    return ir::builtin("koine_double_bits", word_type(),
                       ir::list(ir::convert(types_.scalar(Scalar::f32), std::move(value))));
  }

  ir::Expression string_word(ir::Expression pointer) {
    if (const auto text = pointed_text(pointer)) return number_of(*text);
    const ir::Type* type = types_.pointer(types_.scalar(Scalar::i8), {ir::Space::constant});
    string_number_ = program_.helper(
        "string_number", word_type(), {type},
        [](ir::Function& helper) { helper.inlining = ir::Function::Inlining::never; });
    return ir::call(string_number_, ir::list(ir::convert(type, std::move(pointer))));
  }

  /// A string chosen at run time is found by its address among all that the program has.
  void define_string_number(const std::vector<ir::Variable*>& constants) {
    ir::Variable* pointer = string_number_->parameters[0];
    for (ir::Variable* constant : constants) {
      const std::optional<std::string> text = ir::text_of(*constant);
      if (!text) continue;
      ir::Expression start = ir::convert(pointer->type, ir::decay(types_, ir::place_of(constant)));
      string_number_->body.push_back(
          {ir::If{ir::compare(types_, ir::BinaryOp::equal, ir::value_of(pointer), std::move(start)),
                  {ir::return_value(number_of(*text))}}});
    }
    string_number_->body.push_back(ir::return_value(number_of("(not a string literal)")));
  }

  ir::Expression number_of(const std::string& text) {
    const auto [known, is_new] = string_numbers_.try_emplace(text, module_.strings.size());
    if (is_new) module_.strings.push_back(text);
    return word(known->second);
  }

  const ir::Type* word_type() { return types_.scalar(Scalar::u64); }
  ir::Expression word(std::uint64_t value) { return ir::node(ir::Integer{value}, word_type()); }

  ir::Program& program_;
  ir::Types& types_;
  module::Module& module_;
  std::map<std::string, std::size_t> string_numbers_;
  ir::Function* string_number_ = nullptr;
};

}  // namespace

void lower_printf(ir::Program& program, module::Module& module) {
  PrintLowering{program, module}.run();
}

}  // namespace koine::compiler
