#include "compiler/lower/specialize_address_spaces.hpp"

#include <algorithm>

#include "compiler/analysis/space_inference.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/lower/expand_updates.hpp"

namespace koine::compiler {
namespace {

/// Copies multiply with the number of pointer parameters. Past this, one copy takes any pointers.
constexpr unsigned most_copies = 32;

class Specializations {
 public:
  struct Copy {
    ir::Function* function = nullptr;
    PointsTo result;
  };

  explicit Specializations(ir::Program& program) : program_{program} {}

  const Copy& of(ir::Function& function, std::vector<PointsTo> arguments);

 private:
  ir::Program& program_;
  std::map<std::pair<const ir::Function*, std::vector<PointsTo>>, Copy> copies_;
  std::map<const ir::Function*, unsigned> copy_counts_;
};

/// Retypes one function by what has been inferred of it.
class SpaceRewriter {
 public:
  SpaceRewriter(ir::Program& program, Specializations& specializations, ir::Function& function,
                const SpaceInference& inference)
      : program_{program},
        types_{program.types},
        specializations_{specializations},
        function_{function},
        inference_{inference} {}

  void run() {
    expand_updates(program_, function_,
                   [&](const ir::Expression& update) { return varies(update); });
    // Inference reads the old types, so callees are chosen first, outer calls before inner ones.
    ir::for_each_root(function_.body, [&](ir::Expression& root) { choose_callees(root); });
    for (const auto& [variable, space] : inference_.variables())
      variable->type = placed(variable->type, space);
    if (function_.result->is_generic_pointer())
      function_.result = placed(function_.result, inference_.result());

    ir::for_each_root(function_.body, [&](ir::Expression& root) { rewrite(root); });
    ir::for_each_statement(function_.body, [&](ir::Statement& statement) {
      if (auto* declared = statement.as<ir::Declare>(); declared && declared->value) {
        coerce(*declared->value, declared->variable->type);
      } else if (auto* exit = statement.as<ir::Return>(); exit && exit->value) {
        coerce(*exit->value, function_.result);
      }
    });
  }

 private:
  bool varies(const ir::Expression& update) const {
    const auto is_unknown = [&](const ir::Expression& pointer) {
      return pointer.type->is_pointer() && inference_.of(pointer) == ir::Space::generic;
    };
    const ir::Expression& whole = ir::whole_object(update[0]);
    return is_unknown(update) || (!whole.operands.empty() && is_unknown(whole[0]));
  }

  void choose_callees(ir::Expression& expression) {
    if (auto* call = expression.as<ir::Call>()) {
      const std::vector<PointsTo> arguments = inference_.of_arguments(expression);
      // A verbatim body cannot choose among spaces, so `dispatch` does it outside.
      if (call->callee->verbatim_body.empty())
        call->callee = specializations_.of(*call->callee, arguments).function;
    }
    for (ir::Expression& operand : expression.operands) choose_callees(operand);
  }

  const ir::Type* placed(const ir::Type* pointer, PointsTo space) {
    return types_.moved_to(pointer, space.value_or(ir::Space::global));
  }

  static PointsTo space_of(const ir::Expression& pointer) {
    if (pointer.is<ir::Zero>()) return std::nullopt;
    return pointer.type->is_pointer() ? pointer.type->pointee.space : ir::Space::generic;
  }

  void coerce(ir::Expression& value, const ir::Type* type) {
    if (!type->is_pointer() || value.type == type) return;
    const PointsTo from = space_of(value);
    if (from && from != ir::Space::generic && !type->is_generic_pointer() &&
        from != type->pointee.space) {
      // Only null is a pointer into two named spaces.
      value = ir::is_repeatable(value) ? ir::zero(type)
                                       : ir::after(ir::list(std::move(value)), ir::zero(type));
    } else {
      value = ir::convert(type, std::move(value));
    }
  }

  void rewrite(ir::Expression& node) {
    const bool becomes_number = node.is<ir::Convert>() && node[0].type->is_generic_pointer() &&
                                node.type->is_integer() && !node.type->is(Scalar::boolean);
    for (ir::Expression& operand : node.operands) rewrite(operand);
    // The number must tell the space, in case it becomes a pointer again.
    if (becomes_number) coerce(node[0], types_.moved_to(node[0].type, ir::Space::generic));
    retype(node);
    dispatch(node);
  }

  /// Gives the node the type that follows from its operands' new types.
  void retype(ir::Expression& node) {
    const bool is_generic = node.type->is_generic_pointer();
    if (const auto* reference = node.as<ir::Reference>()) {
      node.type = reference->variable->type;
    } else if (node.is<ir::Load>() || node.is<ir::Assign>() || node.is<ir::Update>()) {
      node.type = node[0].type;
      if (node.is<ir::Assign>()) coerce(node[1], node.type);
      if (is_generic && node.is<ir::Update>()) node.as<ir::Update>()->computed_in = node.type;
    } else if (node.is<ir::AddressOf>() || node.is<ir::Decay>()) {
      node.type = types_.moved_to(node.type, ir::qualifiers_of(node[0]).space);
    } else if (node.is<ir::Sequence>()) {
      node.type = node.operands.back().type;
    } else if (node.is<ir::Temporary>()) {
      coerce(node[0], node.type);
    } else if (node.is<ir::Convert>() && node.type->is_pointer()) {
      coerce(node[0], is_generic ? placed(node.type, space_of(node[0])) : node.type);
      node.become(node.take(0));
    } else if (node.is<ir::Conditional>() && is_generic) {
      node.type = unify(node[1], node[2]);
    } else if (node.is<ir::Binary>() && node[0].type->is_pointer() &&
               !ir::is_logical(node.as<ir::Binary>()->op)) {
      if (node[1].type->is_pointer()) unify(node[0], node[1]);
      if (is_generic) node.type = node[0].type;
    } else if (const auto* aggregate = node.as<ir::Aggregate>()) {
      for (std::size_t i = 0; i < node.operands.size(); ++i) {
        coerce(node[i], node.type->is_array()
                            ? node.type->element
                            : node.type->record->fields[aggregate->union_field + i].type);
      }
    } else if (const auto* call = node.as<ir::Call>();
               call && call->callee->verbatim_body.empty()) {
      for (std::size_t i = 0; i < node.operands.size(); ++i)
        coerce(node[i], call->callee->parameters[i]->type);
      node.type = call->callee->result;
    } else if (const auto* test = node.as<ir::PointsInto>();
               test && !node[0].type->is_generic_pointer()) {
      ir::Expression answer =
          ir::constant(node.type, node[0].type->pointee.space == test->space ? 1 : 0);
      node.become(ir::is_repeatable(node[0])
                      ? std::move(answer)
                      : ir::after(std::move(node.operands), std::move(answer)));
    }
  }

  const ir::Type* unify(ir::Expression& a, ir::Expression& b) {
    const ir::Type* type = placed(a.type, join(space_of(a), space_of(b)));
    coerce(a, type);
    coerce(b, type);
    return type;
  }

  /// Repeats an access through a pointer whose space varies, once for each space.
  void dispatch(ir::Expression& node) {
    const auto* call = node.as<ir::Call>();
    if (node.is<ir::Load>() || node.is<ir::Assign>()) {
      if (ir::qualifiers_of(node[0]).space == ir::Space::generic) dispatch_access(node);
    } else if (node.is<ir::Intrinsic>() ||
               (call != nullptr && !call->callee->verbatim_body.empty())) {
      dispatch_call(node);
    }
  }

  void dispatch_access(ir::Expression& access) {
    std::vector<ir::Expression> steps;
    ir::Expression& whole = ir::whole_object(access[0]);
    for (ir::Expression& operand : whole.operands) keep(operand, steps);
    if (access.is<ir::Assign>()) keep(access[1], steps);
    access.become(
        ir::after(std::move(steps), for_each_space(whole[0], true, [&] { return access; })));
  }

  void dispatch_call(ir::Expression& call) {
    const auto varying = std::ranges::find_if(call.operands, [](const ir::Expression& operand) {
      return operand.type->is_generic_pointer();
    });
    if (varying == call.operands.end()) {
      if (auto* verbatim = call.as<ir::Call>()) {
        verbatim->callee =
            specializations_.of(*verbatim->callee, inference_.of_arguments(call)).function;
      }
      return;
    }
    std::vector<ir::Expression> steps;
    for (ir::Expression& operand : call.operands) keep(operand, steps);
    // Drivers have no atomic functions for private memory.
    const bool may_be_private = !varying->type->pointee.is_volatile;
    call.become(ir::after(std::move(steps), for_each_space(*varying, may_be_private, [&] {
                            ir::Expression copy = call;
                            dispatch_call(copy);
                            return copy;
                          })));
  }

  void keep(ir::Expression& value, std::vector<ir::Expression>& steps) {
    value = ir::reusable(program_, function_, std::move(value), steps);
  }

  /// Chooses among what `snapshot` gives while `pointer` is cast to each space in turn.
  ir::Expression for_each_space(ir::Expression& pointer, bool may_be_private,
                                const std::function<ir::Expression()>& snapshot) {
    const ir::Expression generic = pointer;
    const auto in_space = [&](ir::Space space) {
      pointer = ir::convert(types_.moved_to(generic.type, space), generic);
      return snapshot();
    };
    ir::Expression choice = in_space(ir::Space::global);
    for (const ir::Space space : {ir::Space::private_, ir::Space::local}) {
      if (space == ir::Space::private_ && !may_be_private) continue;
      choice =
          ir::conditional(ir::node(ir::PointsInto{space}, types_.scalar(Scalar::boolean), generic),
                          in_space(space), std::move(choice));
    }
    return choice;
  }

  ir::Program& program_;
  ir::Types& types_;
  Specializations& specializations_;
  ir::Function& function_;
  const SpaceInference& inference_;
};

const Specializations::Copy& Specializations::of(ir::Function& function,
                                                 std::vector<PointsTo> arguments) {
  if (!copies_.contains({&function, arguments}) && ++copy_counts_[&function] > most_copies) {
    std::ranges::fill(arguments, ir::Space::generic);
  }
  Copy& copy = copies_[{&function, arguments}];
  if (copy.function != nullptr) return copy;

  // The original must stay generic for other callers, who also read its result type.
  const bool is_generic = !arguments.empty() || function.result->is_generic_pointer();
  copy.function = is_generic ? &ir::clone(program_, function) : &function;
  const SpaceInference inference{
      *copy.function, arguments,
      [this](ir::Function& callee, const auto& spaces) { return of(callee, spaces).result; }};
  copy.result = inference.result();
  SpaceRewriter{program_, *this, *copy.function, inference}.run();
  return copy;
}

/// No generic pointer points into a space whose pointers never become generic. Asking anyway would
/// leave private accesses in a kernel without private memory, on which Mesa's llvmpipe crashes.
void rule_out_if_unused(ir::Program& program, ir::Space space) {
  bool is_used = false;
  std::vector<ir::Expression*> tests;
  for (ir::Function* function : ir::reachable(program)) {
    ir::for_each_expression(function->body, [&](ir::Expression& node) {
      is_used |= node.is<ir::Convert>() && node.type->is_generic_pointer() &&
                 node[0].type->is_pointer() && node[0].type->pointee.space == space;
      const auto* test = node.as<ir::PointsInto>();
      if (test != nullptr && test->space == space && ir::is_repeatable(node[0]))
        tests.push_back(&node);
    });
  }
  if (is_used) return;
  for (ir::Expression* test : tests) test->become(ir::zero(test->type));
}

}  // namespace

void specialize_address_spaces(ir::Program& program) {
  Specializations specializations{program};
  for (ir::Function* kernel : program.kernels) specializations.of(*kernel, {});
  for (ir::Function* entry_point : program.entry_points) specializations.of(*entry_point, {});
  rule_out_if_unused(program, ir::Space::private_);
  rule_out_if_unused(program, ir::Space::local);
}

}  // namespace koine::compiler
