#include "compiler/lower/spell_vendor_code.hpp"

#include <bit>
#include <cctype>

#include "compiler/ir/query.hpp"
#include "support/formatted.hpp"
#include "support/text.hpp"

namespace koine::compiler {
namespace {

using Flow = ir::VendorCode::Operand::Flow;

/// A `$` would stand for a parameter, and two `?` could begin a trigraph.
std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    if (character == '\n' || character == '\t') {
      literal += character == '\n' ? "\\n" : "\\t";
    } else if (std::isprint(byte) == 0 ||
               std::string_view{"\"\\$?"}.find(character) != std::string_view::npos) {
      literal += formatted("\\{:03o}", byte);
    } else {
      literal += character;
    }
  }
  return literal + '"';
}

std::optional<std::string> known_text(const ir::Expression& pointer) {
  if (pointer.is<ir::Convert>()) return known_text(pointer[0]);
  const ir::Variable* array = pointer.is<ir::Decay>() ? ir::variable_of(pointer[0]) : nullptr;
  return array != nullptr && array->initializer ? ir::text_of(*array) : std::nullopt;
}

/// As it stands in an instruction.
std::optional<std::string> known_immediate(const ir::Expression& value,
                                           InstructionSet instruction_set) {
  if (const auto* integer = value.as<ir::Integer>()) {
    return value.type->is_signed() ? std::to_string(static_cast<std::int64_t>(integer->bits))
                                   : std::to_string(integer->bits);
  }
  const auto* real = value.as<ir::Real>();
  if (real == nullptr) return known_text(value);
  const bool is_ptx = instruction_set == InstructionSet::ptx;
  return value.type->is(Scalar::f64)
             ? formatted("0{}{:016X}", is_ptx ? 'd' : 'x',
                         std::bit_cast<std::uint64_t>(real->value))
             : formatted("0{}{:08X}", is_ptx ? 'f' : 'x',
                         std::bit_cast<std::uint32_t>(static_cast<float>(real->value)));
}

class VendorSpeller {
 public:
  explicit VendorSpeller(const ir::VendorCode& code) : code_{code} {}

  std::string spell(std::vector<ir::Expression>& operands) && {
    std::vector<ir::Expression> passed;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const ir::VendorCode::Operand& operand = code_.operands[i];
      const auto known =
          operand.is_immediate ? known_immediate(operands[i], code_.instruction_set) : std::nullopt;
      if (known) {
        const bool is_argument_text = !code_.function.empty() && operands[i].type->is_pointer();
        spellings_.push_back({is_argument_text ? string_literal(*known) : *known});
        continue;
      }
      const std::string parameter = formatted("${}", passed.size());
      const ir::Type* type =
          operand.flow == Flow::in ? operands[i].type : operands[i].type->element;
      code_.instruction_set == InstructionSet::ptx ? add_for_ptx(operand, type, parameter)
                                                   : add_for_amd(operand, type, parameter);
      passed.push_back(std::move(operands[i]));
    }
    operands = std::move(passed);
    return before_ + (code_.function.empty() ? assembly() : call()) + after_;
  }

 private:
  /// Of an operand within the instructions, or as an argument: a text, or else `%number`.
  struct Spelling {
    std::string text;
    std::size_t number = 0;
  };

  /// Gives its number.
  std::size_t bind(Flow flow, std::string_view constraint, const std::string& value) {
    const char* sign = flow == Flow::in ? "" : flow == Flow::out ? "=" : "+";
    (flow == Flow::in ? inputs_ : outputs_)
        .push_back(formatted("{}({})", string_literal(formatted("{}{}", sign, constraint)), value));
    return outputs_.size() + inputs_.size() - 1;
  }

  /// Predicates and 128-bit registers are made within the statement, since not every compiler can
  /// pass them.
  void add_for_ptx(const ir::VendorCode::Operand& operand, const ir::Type* type,
                   const std::string& parameter) {
    const Flow flow = operand.flow;
    const std::string value = flow == Flow::in ? parameter : parameter + "[0]";
    const std::string own = formatted("koine_{}", spellings_.size());
    if (operand.constraint == "b") {
      const std::size_t word = bind(flow, "r", value);
      opening_ += formatted(".reg .pred {}; ", own);
      if (flow != Flow::out) opening_ += formatted("setp.ne.u32 {}, %{}, 0; ", own, word);
      if (flow != Flow::in) closing_ += formatted("selp.u32 %{}, 1, 0, {}; ", word, own);
      spellings_.push_back({own});
    } else if (operand.constraint == "q") {
      const std::size_t low = bind(flow, "l", value + ".x");
      const std::size_t high = bind(flow, "l", value + ".y");
      opening_ += formatted(".reg .b128 {}; ", own);
      if (flow != Flow::out) opening_ += formatted("mov.b128 {}, {{%{}, %{}}}; ", own, low, high);
      if (flow != Flow::in) closing_ += formatted("mov.b128 {{%{}, %{}}}, {}; ", low, high, own);
      spellings_.push_back({own});
    } else {
      // An immediate that is not known takes a register too, which most instructions allow.
      const char* by_size = type->size() == 8 ? "l" : type->size() == 4 ? "r" : "h";
      const char* letter = type->is(Scalar::f32) ? "f" : type->is(Scalar::f64) ? "d" : by_size;
      spellings_.push_back({.number = bind(flow, letter, value)});
    }
  }

  /// Koine's vectors are structs and its `half` an integer, so AMD's compiler is given copies in
  /// types of its own.
  void add_for_amd(const ir::VendorCode::Operand& operand, const ir::Type* type,
                   const std::string& parameter) {
    const std::string own = formatted("value_{}", spellings_.size());
    const bool is_result = operand.flow == Flow::out && !code_.function.empty();
    if (type->is_pointer() && !is_result) {
      constexpr std::array spaces{5, 1, 4, 3, 0};  // By `ir::Space`.
      before_ += formatted("auto {} = ({} __attribute__((address_space({}))) *){};\n", own,
                           native_type(type->element),
                           spaces.at(static_cast<std::size_t>(type->pointee.space)), parameter);
    } else if (!is_result) {
      before_ += formatted("{} {};\n", native_type(type), own);
      if (operand.flow != Flow::out) {
        before_ += formatted("__builtin_memcpy(&{0}, {1}{2}, sizeof {0});\n", own,
                             operand.flow == Flow::in ? "&" : "", parameter);
      }
    }
    if (operand.flow != Flow::in)
      after_ += formatted("\n__builtin_memcpy({1}, &{0}, sizeof *{1});", own, parameter);
    spellings_.push_back(code_.function.empty()
                             ? Spelling{.number = bind(operand.flow, operand.constraint, own)}
                             : Spelling{own});
  }

  std::string native_type(const ir::Type* type) {
    if (!type->is_number()) return "void";
    // AMD's functions are declared with `int64_t`, which is `long` unless the host is Windows.
    std::string lane = type->is_half()         ? "_Float16"
                       : type->is(Scalar::u64) ? "__UINT64_TYPE__"
                       : type->is(Scalar::i64) ? "__INT64_TYPE__"
                                               : ir::type_name(type->lane());
    if (type->is_scalar()) return lane;
    const std::string name = formatted("vector_{}", spellings_.size());
    before_ += type->lanes() == 3
                   ? formatted("typedef {} {} __attribute__((ext_vector_type(3)));\n", lane, name)
                   : formatted("typedef {} {} __attribute__((vector_size({})));\n", lane, name,
                               type->size());
    return name;
  }

  std::string call() const {
    const bool has_result = !code_.operands.empty() && code_.operands[0].flow == Flow::out;
    return formatted("{}{}({});", has_result ? "const auto " + spellings_[0].text + " = " : "",
                     code_.function,
                     joined(std::span{spellings_}.subspan(has_result ? 1 : 0), ", ",
                            [](const Spelling& argument) { return argument.text; }));
  }

  std::string assembly() const {
    std::string text;
    for (const auto& [words, operand, modifier] : code_.pieces) {
      text += words;
      if (!operand) continue;
      const Spelling& spelling = spellings_.at(*operand);
      text +=
          !spelling.text.empty() ? spelling.text : formatted("%{}{}", modifier, spelling.number);
    }
    if (!opening_.empty()) text = formatted("{{ {}{}\n{}}}", opening_, text, closing_);
    const std::string head = formatted(
        "asm{}({}", code_.is_volatile || outputs_.empty() ? " volatile" : "", string_literal(text));
    if (code_.is_basic) return head + ");";

    std::vector<std::string> clobbers = code_.clobbers;
    // NVRTC knows no other.
    if (code_.instruction_set == InstructionSet::ptx)
      std::erase_if(clobbers, [](const std::string& name) { return name != "memory"; });
    return formatted("{} : {} : {}{}{});", head, joined(outputs_, ", "), joined(inputs_, ", "),
                     clobbers.empty() ? "" : " : ", joined(clobbers, ", ", string_literal));
  }

  const ir::VendorCode& code_;
  std::vector<Spelling> spellings_;
  std::vector<std::string> outputs_;
  std::vector<std::string> inputs_;
  std::string before_;  ///< Statements around the one that matters.
  std::string after_;
  std::string opening_;  ///< Instructions around the user's.
  std::string closing_;
};

}  // namespace

std::string spell_vendor_code(const ir::VendorCode& code, std::vector<ir::Expression>& operands) {
  return VendorSpeller{code}.spell(operands);
}

}  // namespace koine::compiler
