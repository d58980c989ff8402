#include "compiler/passes/lower_hidden_memory.hpp"

#include <algorithm>
#include <array>

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {

void lower_hidden_memory(ir::Program& program, ir::Function& function) {
  struct Request {
    std::string_view name;
    ir::HiddenMemory memory;
  };
  static constexpr std::array<Request, 3> requests{{
      {"koine_print_buffer", ir::HiddenMemory::print_buffer},
      {"koine_item_scratch", ir::HiddenMemory::item_scratch},
      {"koine_group_scratch", ir::HiddenMemory::group_scratch},
  }};
  ir::for_each_expression(function.body, [&](ir::Expression& expression) {
    const auto* call = expression.as<ir::Builtin>();
    if (call == nullptr) return;
    const auto* request = std::ranges::find(requests, call->name, &Request::name);
    if (request == requests.end()) return;
    expression.become(ir::value_of(program.ambient(request->memory, call->name, expression.type)));
  });
}

}  // namespace koine::compiler
