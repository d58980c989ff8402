#include "compiler/lower/lower_provided_values.hpp"

#include <algorithm>
#include <array>

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {

void lower_provided_values(ir::Program& program, ir::Function& function) {
  struct Request {
    std::string_view name;
    ir::Provided value;
  };
  static constexpr std::array<Request, 5> requests{{
      {"koine_report_buffer", ir::Provided::report_buffer},
      {"koine_enqueue_buffer", ir::Provided::enqueue_buffer},
      {"koine_ticket", ir::Provided::ticket},
      {"koine_item_scratch", ir::Provided::item_scratch},
      {"koine_group_scratch", ir::Provided::group_scratch},
  }};
  ir::for_each_expression(function.body, [&](ir::Expression& expression) {
    const auto* call = expression.as<ir::Builtin>();
    if (call == nullptr) return;
    const auto request = std::ranges::find(requests, call->name, &Request::name);
    if (request == requests.end()) return;
    expression.become(ir::value_of(program.ambient(request->value, call->name, expression.type)));
  });
}

}  // namespace koine::compiler
