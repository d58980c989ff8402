// Inline assembly, and AMD's built-in functions.

#include <llvm/ADT/StringExtras.h>

#include <array>

#include "compiler/frontend/clang_versions.hpp"
#include "compiler/frontend/importer.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

using VendorOperand = ir::VendorCode::Operand;

constexpr llvm::StringRef ptx_registers = "bcdfhlqr";

/// A register takes a value of its own size bit for bit, and any other by conversion.
ir::Expression as_bits_of(const ir::Type* type, ir::Expression value) {
  const auto is_whole = [](const ir::Type* number) {
    return number->is_scalar() && number->is_integer();
  };
  const bool is_pun = type->is_number() && value.type->is_number() && type != value.type &&
                      type->size() == value.type->size() &&
                      !(is_whole(type) && is_whole(value.type));
  return is_pun ? ir::reinterpret(type, std::move(value)) : ir::convert(type, std::move(value));
}

/// Its lines are all blank, or comments.
bool has_no_instruction(llvm::StringRef text) {
  return llvm::all_of(llvm::split(text, '\n'), [](llvm::StringRef line) {
    line = line.trim();
    return line.empty() || line.starts_with("//") ||
           (line.starts_with("/*") && line.find("*/") + 2 == line.size());
  });
}

InstructionSet instruction_set_of(const clang::GCCAsmStmt& source, llvm::StringRef text) {
  std::string constraints;
  for (unsigned i = 0; i < source.getNumOutputs(); ++i)
    constraints += source.getOutputConstraint(i);
  for (unsigned i = 0; i < source.getNumInputs(); ++i) {
    const std::string constraint{source.getInputConstraint(i)};
    if (!constraint.starts_with('[')) constraints += constraint;
  }
  constexpr std::array amd_families{"v_",      "s_",       "ds_",    "buffer_", "flat_",
                                    "global_", "scratch_", "image_", ";"};
  const bool is_amds = constraints.find_first_of("vsa") != std::string::npos ||
                       llvm::any_of(amd_families, [&](const char* family) {
                         return text.ltrim().starts_with(family);
                       });
  return is_amds ? InstructionSet::amdgcn : InstructionSet::ptx;
}

/// Of PTX's alternatives, such as "rn", a register always serves.
VendorOperand operand_for(llvm::StringRef constraint, InstructionSet instruction_set) {
  VendorOperand operand{constraint.consume_front("=")   ? VendorOperand::Flow::out
                        : constraint.consume_front("+") ? VendorOperand::Flow::in_out
                                                        : VendorOperand::Flow::in,
                        constraint.str()};
  if (instruction_set == InstructionSet::amdgcn) {
    operand.is_immediate = constraint.find_first_of("vsar{") == llvm::StringRef::npos;
  } else if (const std::size_t letter = constraint.find_first_of(ptx_registers);
             letter != llvm::StringRef::npos) {
    operand.constraint = constraint.substr(letter, 1);
  } else {
    operand.is_immediate = constraint.find_first_of("inCF") != llvm::StringRef::npos;
  }
  return operand;
}

/// The output that an input's constraint names, by number or by name.
std::optional<unsigned> tied_output(const clang::GCCAsmStmt& source, unsigned input) {
  const std::string text{source.getInputConstraint(input)};
  llvm::StringRef constraint = text;
  if (constraint.consume_front("[")) return source.getNamedOperand(constraint.rtrim(']'));
  unsigned output = 0;
  return constraint.getAsInteger(10, output) ? std::nullopt : std::optional{output};
}

std::string with_all_replaced(llvm::StringRef text, llvm::StringRef from, llvm::StringRef to) {
  return llvm::join(llvm::split(text, from), to);
}

/// `numbers` has our number for each of Clang's operands.
std::vector<ir::VendorCode::Piece> pieces_of(const clang::GCCAsmStmt& source,
                                             const clang::ASTContext& context,
                                             const std::vector<std::uint32_t>& numbers) {
  if (source.isSimple()) return {{assembly_text_of(source)}};
  llvm::SmallVector<clang::GCCAsmStmt::AsmStringPiece> parsed;
  unsigned unused = 0;
  source.AnalyzeAsmString(parsed, context, unused);
  std::vector<ir::VendorCode::Piece> pieces(1);
  for (const auto& piece : parsed) {
    if (piece.isString()) {
      // Clang gives it in LLVM's notation.
      const std::string text = with_all_replaced(piece.getString(), "%", "%%");
      pieces.back().text += with_all_replaced(with_all_replaced(text, "${:uid}", "%="), "$$", "$");
      continue;
    }
    pieces.back().operand = numbers.at(piece.getOperandNo());
    if (piece.getModifier() != '\0') pieces.back().modifier = piece.getModifier();
    pieces.emplace_back();
  }
  return pieces;
}

/// Koine keeps `constant` data in global memory wherever assembly may read it.
void read_constants_as_global(ir::VendorCode& code) {
  for (ir::VendorCode::Piece& piece : code.pieces) {
    const std::string moved = with_all_replaced(piece.text, ".const.", ".global.");
    code.reads_constants |= std::exchange(piece.text, moved) != moved;
  }
}

/// As the vendor's own OpenCL passes it: an offset for local memory, else a flat address.
ir::Expression address_for(ir::Types& types, ir::Expression pointer,
                           InstructionSet instruction_set) {
  const ir::Space space = pointer.type->pointee.space;
  const ir::Type* wide = types.scalar(Scalar::u64);
  if (space == ir::Space::global || space == ir::Space::constant)
    return ir::convert(wide, std::move(pointer));
  if (instruction_set == InstructionSet::amdgcn)
    return ir::convert(space == ir::Space::generic ? wide : types.scalar(Scalar::u32),
                       std::move(pointer));
  const ir::Type* any = types.pointer(types.void_type(), {ir::Space::generic, true});
  return ir::builtin(space == ir::Space::local ? "koine_local_offset" : "koine_flat_address", wide,
                     ir::list(ir::convert(any, std::move(pointer))));
}

/// AMD's compiler has no registers for bytes.
const ir::Type* amd_register_type(ir::Types& types, const ir::Type* given) {
  if (!given->is_number() || given->lane_bits() >= 32 || given->is_half()) return given;
  if (given->size() == 2) return given->is_scalar() ? given : types.scalar(Scalar::u16);
  return types.number(Scalar::u32, std::max<unsigned>(given->size() / 4, 1));
}

}  // namespace

ir::Expression Importer::assembly(const clang::GCCAsmStmt* source) {
  if (source->isAsmGoto())
    refuse(source->getBeginLoc(), "'asm goto' is outside Koine's dialect: test an output instead");
  const std::string text = assembly_text_of(*source);
  if (has_no_instruction(text)) return empty_assembly(source);

  ir::VendorCode code{.instruction_set = instruction_set_of(*source, text),
                      .is_volatile = source->isVolatile(),
                      .is_basic = source->isSimple()};
  std::vector<ir::Expression> before;
  std::vector<ir::Expression> after;
  std::vector<ir::Expression> operands;
  std::vector<ir::Variable*> registers;
  std::vector<std::uint32_t> numbers;
  for (unsigned i = 0; i < source->getNumOutputs(); ++i) {
    const VendorOperand& operand = code.operands.emplace_back(
        operand_for(source->getOutputConstraint(i), code.instruction_set));
    ir::Expression output = place(source->getOutputExpr(i));
    ir::pin(program_, *current_, output, before);
    ir::Variable* held = registers.emplace_back(program_.add_temporary(
        *current_, "output",
        register_type(source->getOutputExpr(i), output.type, operand, code.instruction_set)));
    if (operand.flow == VendorOperand::Flow::in_out)
      before.push_back(ir::assign(ir::place_of(held), as_bits_of(held->type, ir::load(output))));
    after.push_back(ir::assign(output, as_bits_of(output.type, ir::value_of(held))));
    operands.push_back(ir::address_of(types_, ir::place_of(held)));
    numbers.push_back(i);
  }
  for (unsigned i = 0; i < source->getNumInputs(); ++i) {
    const std::optional<unsigned> tied = tied_output(*source, i);
    numbers.push_back(tied.value_or(static_cast<unsigned>(operands.size())));
    if (!tied)
      code.operands.push_back(operand_for(source->getInputConstraint(i), code.instruction_set));
    VendorOperand& operand = code.operands[numbers.back()];
    ir::Expression input = vendor_input(source->getInputExpr(i), operand, code.instruction_set);
    if (tied) {
      operand.flow = VendorOperand::Flow::in_out;
      ir::Variable* held = registers[*tied];
      before.push_back(ir::assign(ir::place_of(held), as_bits_of(held->type, std::move(input))));
    } else {
      operands.push_back(std::move(input));
    }
  }
  // Clang numbers each "+" output again, as an input.
  for (unsigned i = 0; i < source->getNumOutputs(); ++i) {
    if (source->isOutputPlusConstraint(i)) numbers.push_back(i);
  }
  for (unsigned i = 0; i < source->getNumClobbers(); ++i)
    code.clobbers.emplace_back(source->getClobber(i));
  code.pieces = pieces_of(*source, context_, numbers);
  if (code.instruction_set == InstructionSet::ptx) read_constants_as_global(code);

  before.push_back(vendor_call(std::move(code), std::move(operands), source->getBeginLoc()));
  std::ranges::move(after, std::back_inserter(before));
  return ir::after(std::move(before), ir::nothing(types_, types_.void_type()));
}

/// With no instruction it only restrains the compiler, and copies the inputs that are tied to
/// outputs.
ir::Expression Importer::empty_assembly(const clang::GCCAsmStmt* source) {
  std::vector<ir::Expression> steps;
  std::map<unsigned, ir::Expression> tied;
  for (unsigned i = 0; i < source->getNumInputs(); ++i) {
    ir::Expression input = value(source->getInputExpr(i));
    if (const std::optional<unsigned> output = tied_output(*source, i)) {
      tied.emplace(*output, ir::saved(program_, *current_, std::move(input), steps));
    } else if (!ir::is_repeatable(input)) {
      steps.push_back(std::move(input));
    }
  }
  for (unsigned i = 0; i < source->getNumOutputs(); ++i) {
    ir::Expression output = place(source->getOutputExpr(i));
    if (const auto input = tied.find(i); input != tied.end()) {
      ir::Expression bits = as_bits_of(output.type, std::move(input->second));
      steps.push_back(ir::assign(std::move(output), std::move(bits)));
    } else if (!ir::is_repeatable(output)) {
      steps.push_back(ir::address_of(types_, std::move(ir::whole_object(output))));
    }
  }
  bool names_memory = false;
  for (unsigned i = 0; i < source->getNumClobbers(); ++i)
    names_memory |= source->getClobber(i) == "memory";
  return ir::after(std::move(steps),
                   names_memory ? ir::builtin("koine_compiler_barrier", types_.void_type(), {})
                                : ir::nothing(types_, types_.void_type()));
}

ir::Expression Importer::amd_builtin(const clang::CallExpr* source, const std::string& name) {
  ir::VendorCode code{.instruction_set = InstructionSet::amdgcn, .function = name};
  std::vector<ir::Expression> operands;
  const ir::Type* type = type_of(source);
  ir::Variable* result =
      type->is_void() ? nullptr : program_.add_temporary(*current_, "result", type);
  if (result != nullptr) {
    code.operands.push_back({VendorOperand::Flow::out});
    operands.push_back(ir::address_of(types_, ir::place_of(result)));
  }
  for (const clang::Expr* argument : source->arguments()) {
    // Many of them take only a constant here or there.
    const bool is_text = llvm::isa<clang::StringLiteral>(argument->IgnoreParenImpCasts());
    std::optional<ir::Expression> constant =
        argument->getType()->isIntegerType() ? folded(argument) : std::nullopt;
    code.operands.push_back({.is_immediate = is_text || constant});
    operands.push_back(constant ? std::move(*constant)
                                : value(is_text ? argument->IgnoreParenImpCasts() : argument));
  }
  ir::Expression call = vendor_call(std::move(code), std::move(operands), source->getBeginLoc());
  return result != nullptr ? ir::after(ir::list(std::move(call)), ir::value_of(result))
                           : std::move(call);
}

ir::Expression Importer::vendor_input(const clang::Expr* source, const VendorOperand& operand,
                                      InstructionSet instruction_set) {
  if (operand.is_immediate) {
    std::optional<ir::Expression> constant = folded(source);
    return constant ? std::move(*constant) : value(source);
  }
  ir::Expression input = value(source);
  if (input.type->is_pointer()) input = address_for(types_, std::move(input), instruction_set);
  const ir::Type* type = register_type(source, input.type, operand, instruction_set);
  return as_bits_of(type, std::move(input));
}

/// NVRTC insists that an operand has just the type of its register.
const ir::Type* Importer::register_type(const clang::Expr* source, const ir::Type* given,
                                        const VendorOperand& operand,
                                        InstructionSet instruction_set) {
  if (given->is_pointer()) given = types_.scalar(Scalar::u64);
  constexpr std::array scalars{Scalar::u32, Scalar::u16, Scalar::f64, Scalar::f32,
                               Scalar::u16, Scalar::u64, Scalar::u64, Scalar::u32};
  const std::size_t letter = ptx_registers.find(operand.constraint);
  if (instruction_set == InstructionSet::ptx && letter == llvm::StringRef::npos) {
    refuse(source->getExprLoc(), formatted("PTX has no constraint '{}': use one of b, c, h, r, l, "
                                           "q, f and d for a register, or n for a constant",
                                           operand.constraint));
  }
  const ir::Type* type = instruction_set == InstructionSet::ptx
                             ? types_.number(scalars.at(letter), operand.constraint == "q" ? 2 : 1)
                             : amd_register_type(types_, given);
  const bool converts =
      given->is_scalar() && type->is_scalar() && given->is_floating() == type->is_floating();
  if (!given->is_number() || (!converts && given->size() != type->size())) {
    refuse(source->getExprLoc(), formatted("a value of type '{}' does not fit the constraint '{}'",
                                           ir::type_name(given), operand.constraint));
  }
  return type;
}

ir::Expression Importer::vendor_call(ir::VendorCode code, std::vector<ir::Expression> operands,
                                     clang::SourceLocation where) {
  ir::Expression call =
      ir::builtin(formatted("{}{}", ir::vendor_code_prefix, program_.vendor_code.size()),
                  types_.void_type(), std::move(operands));
  call.where = location(where);
  program_.vendor_code.push_back(std::move(code));
  return call;
}

}  // namespace koine::compiler
