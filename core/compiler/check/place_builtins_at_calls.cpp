#include "compiler/check/place_builtins_at_calls.hpp"

#include <algorithm>

#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

bool can_race(const ir::Function& builtin) {
  return builtin.origin == ir::Origin::koine &&
         (builtin.synchronizes ||
          std::ranges::any_of(builtin.parameters, [](const ir::Variable* parameter) {
            return parameter->type->is_pointer() || parameter->type->is_record();
          }));
}

class BuiltinPlacement {
 public:
  explicit BuiltinPlacement(ir::Program& program) : program_{program} {}

  void place_calls_of(ir::Function& user) {
    ir::for_each_statement(user.body, [&](ir::Statement& statement) {
      const auto place = [&](ir::Expression& node) {
        auto* call = node.as<ir::Call>();
        if (call == nullptr || !can_race(*call->callee)) return;
        ir::Location where =
            program_.source_map->resolved(node.where ? node.where : statement.where);
        if (!where) return;
        where.file = file_for(call->callee->name, where.file);
        call->callee = copy_at(*call->callee, where);
      };
      ir::for_each_child(
          statement, [&](ir::Expression& root) { ir::for_each_expression(root, place); },
          [](ir::Block&) {});
    });
  }

 private:
  std::uint32_t file_for(const std::string& builtin, std::uint32_t file) {
    const auto [known, is_new] = files_.try_emplace({builtin, file}, program_.files.size());
    if (is_new) program_.files.push_back(formatted("<{}>{}", builtin, program_.files[file]));
    return known->second;
  }

  ir::Function* copy_at(const ir::Function& builtin, ir::Location where) {
    ir::Function*& copy = copies_[{&builtin, where.file, where.line}];
    if (copy != nullptr) return copy;
    copy = &ir::clone(program_, builtin);
    copy->where = where;
    ir::for_each_statement(copy->body, [&](ir::Statement& statement) { statement.where = where; });
    ir::for_each_expression(copy->body, [&](ir::Expression& node) {
      auto* call = node.as<ir::Call>();
      if (call != nullptr && can_race(*call->callee)) call->callee = copy_at(*call->callee, where);
    });
    return copy;
  }

  ir::Program& program_;
  std::map<std::pair<std::string, std::uint32_t>, std::uint32_t> files_;
  std::map<std::tuple<const ir::Function*, std::uint32_t, std::uint32_t>, ir::Function*> copies_;
};

}  // namespace

void place_builtins_at_calls(ir::Program& program) {
  BuiltinPlacement placement{program};
  for (ir::Function* function : ir::reachable(program)) {
    if (function->origin == ir::Origin::user) placement.place_calls_of(*function);
  }
}

}  // namespace koine::compiler
