#include "compiler/lower/lower_vendor_code.hpp"

#include <algorithm>

#include "compiler/analysis/statement_facts.hpp"
#include "compiler/analysis/vendor_use.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/lower/spell_vendor_code.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

/// The branch that nothing can reach; null if there is none.
ir::Block* dead_branch_of(ir::Statement& statement) {
  auto* branch = statement.as<ir::If>();
  const auto* known = branch != nullptr ? branch->condition.as<ir::Integer>() : nullptr;
  if (known == nullptr) return nullptr;
  ir::Block& dead = known->bits != 0 ? branch->otherwise : branch->then;
  const bool has_entry =
      find_statement<ir::Label>(dead) != nullptr || find_statement<ir::Case>(dead) != nullptr;
  return has_entry ? nullptr : &dead;
}

bool is_local_pointer(const ir::Type* type) {
  return type->is_pointer() && type->pointee.space == ir::Space::local;
}

}  // namespace

void require_instruction_sets(ir::Program& program, const Target& target) {
  const auto find_foreign = [&] {
    const ir::Expression* found = nullptr;
    for (ir::Function* function : ir::reachable(program)) {
      ir::for_each_expression(function->body, [&](ir::Expression& node) {
        const InstructionSet needed = instruction_set_for(program, node);
        if (found == nullptr && needed != InstructionSet::none && needed != target.instruction_set)
          found = &node;
      });
    }
    return found;
  };
  if (find_foreign() == nullptr) return;
  for (ir::Function* function : ir::reachable(program)) {
    ir::for_each_statement(function->body, [](ir::Statement& statement) {
      if (ir::Block* dead = dead_branch_of(statement)) dead->clear();
    });
  }
  if (const ir::Expression* foreign = find_foreign()) {
    program.refuse(foreign->where, formatted("{} cannot run on {}: put it under '#if {}', and use "
                                             "the standard built-in functions under '#else'",
                                             described_vendor_use(program, *foreign), target.name,
                                             macro_of(instruction_set_for(program, *foreign))));
  }
}

void number_local_pointers_for_ptx(ir::Program& program) {
  if (std::ranges::count(program.vendor_code, InstructionSet::ptx,
                         &ir::VendorCode::instruction_set) == 0)
    return;
  ir::Types& types = program.types;
  const ir::Type* wide = types.scalar(Scalar::u64);
  const ir::Type* any = types.pointer(types.void_type(), {ir::Space::generic, true});
  for (ir::Function* function : ir::reachable(program)) {
    ir::for_each_expression(function->body, [&](ir::Expression& cast) {
      if (!cast.is<ir::Convert>() || cast.type->is(Scalar::boolean)) return;
      if (cast.type->is_integer() && is_local_pointer(cast[0].type)) {
        cast.become(ir::convert(cast.type, ir::builtin("koine_local_offset", wide,
                                                       ir::list(ir::convert(any, cast.take(0))))));
      } else if (is_local_pointer(cast.type) && cast[0].type->is_integer()) {
        cast[0] =
            ir::builtin("koine_flatten_local", wide, ir::list(ir::convert(wide, cast.take(0))));
      }
    });
  }
}

void lower_vendor_code(ir::Program& program) {
  if (program.vendor_code.empty()) return;
  std::map<std::string, std::size_t> numbers;  // Of the distinct bodies.
  for (ir::Function* function : ir::reachable(program)) {
    ir::for_each_expression(function->body, [&](ir::Expression& node) {
      const ir::VendorCode* code = vendor_code_of(program, node);
      if (code == nullptr) return;
      const std::string body = spell_vendor_code(*code, node.operands);
      const std::size_t number = numbers.try_emplace(body, numbers.size()).first->second;
      ir::Function* callee =
          program.helper(formatted("{}{}", module::vendor_code_mark, number), node.type,
                         ir::types_of(node.operands), [&](ir::Function& helper) {
                           helper.verbatim_body = body;
                           helper.inlining = ir::Function::Inlining::always;
                           helper.synchronizes = helper.is_vendor_code = true;
                         });
      node.become(ir::call(callee, std::move(node.operands)));
    });
  }
}

}  // namespace koine::compiler
