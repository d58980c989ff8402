#include "compiler/lower/lower_space_queries.hpp"

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

constexpr std::int64_t local_fence = 1;   // CLK_LOCAL_MEM_FENCE
constexpr std::int64_t global_fence = 2;  // CLK_GLOBAL_MEM_FENCE

class SpaceQueries {
 public:
  SpaceQueries(ir::Program& program, ir::Function& function, const Target& target)
      : program_{program}, function_{function}, target_{target} {}

  std::optional<ir::Expression> lowered(const std::string& name, ir::Expression& call) {
    if (name == "get_fence") {
      return ir::conditional(points_into(ir::Space::local, call.take(0)),
                             ir::constant(call.type, local_fence),
                             ir::constant(call.type, global_fence));
    }
    if (!name.starts_with("to_") && !name.starts_with("koine_is_")) return std::nullopt;
    for (const ir::Space space : {ir::Space::global, ir::Space::local, ir::Space::private_}) {
      if (name == formatted("to_{}", ir::space_name(space))) return cast_or_null(space, call);
      if (name == formatted("koine_is_{}", ir::space_name(space)))
        return points_into(space, call.take(0));
    }
    return std::nullopt;
  }

 private:
  ir::Expression generic(ir::Expression pointer) {
    const ir::Type* type = program_.types.moved_to(pointer.type, ir::Space::generic);
    return ir::convert(type, std::move(pointer));
  }

  ir::Expression points_into(ir::Space space, ir::Expression pointer) {
    ir::Types& types = program_.types;
    const ir::Type* truth = types.scalar(Scalar::boolean);
    if (!target_.language.has_generic_pointers) {
      return ir::node(ir::PointsInto{space}, truth, generic(std::move(pointer)));
    }
    const ir::Type* any = types.pointer(types.void_type(), {ir::Space::generic, true});
    return ir::builtin(formatted("koine_is_{}", ir::space_name(space)), truth,
                       ir::list(ir::convert(any, std::move(pointer))));
  }

  ir::Expression cast_or_null(ir::Space space, ir::Expression& call) {
    std::vector<ir::Expression> steps;
    const ir::Expression pointer = ir::reusable(program_, function_, generic(call.take(0)), steps);
    return ir::after(std::move(steps),
                     ir::conditional(points_into(space, pointer), ir::convert(call.type, pointer),
                                     ir::zero(call.type)));
  }

  ir::Program& program_;
  ir::Function& function_;
  const Target& target_;
};

}  // namespace

void lower_space_queries(ir::Program& program, ir::Function& function, const Target& target) {
  SpaceQueries queries{program, function, target};
  ir::for_each_expression(function.body, [&](ir::Expression& expression) {
    const auto* call = expression.as<ir::Builtin>();
    if (call == nullptr) return;
    if (auto value = queries.lowered(call->name, expression)) expression.become(std::move(*value));
  });
}

}  // namespace koine::compiler
