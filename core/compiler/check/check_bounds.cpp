#include "compiler/check/check_bounds.hpp"

#include <set>

#include "compiler/analysis/builtin_accesses.hpp"
#include "compiler/analysis/builtin_facts.hpp"
#include "compiler/check/spans.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "module/report.hpp"

namespace koine::compiler {
namespace {

using BoundsVariables = std::map<const ir::Variable*, ir::Variable*>;

/// What has been added to a function's parameters.
struct AddedParameters {
  BoundsVariables bounds;
  ir::Variable* result = nullptr;  ///< Points to the caller's `Bounds` for the pointer returned.
};

class BoundsChecker {
 public:
  BoundsChecker(ir::Program& program, CheckSites& sites, const Spans& spans, ir::Function& function,
                AddedParameters added)
      : program_{program},
        types_{program.types},
        sites_{sites},
        spans_{spans},
        function_{function},
        added_{std::move(added)} {}

  void run(bool is_only_launched) {
    is_only_launched_ = is_only_launched;
    ir::for_each_expression(function_.body, [&](ir::Expression& node) {
      if (node.is<ir::AddressOf>()) escaped_.insert(ir::variable_of(node[0]));
      if (node.is<ir::Assign>() || node.is<ir::Update>()) changed_.insert(ir::variable_of(node[0]));
    });
    where_ = function_.where;
    check(function_.body);
  }

 private:
  /// Effects, in order, that come before the expression in hand.
  using Steps = std::vector<ir::Expression>;

  // Statements.

  void check(ir::Block& block) {
    for (ir::Statement& statement : block) {
      if (statement.where) where_ = statement.where;
      auto* declaration = statement.as<ir::Declare>();
      auto* exit = statement.as<ir::Return>();
      auto* loop = statement.as<ir::Loop>();
      ir::for_each_child(
          statement,
          [&](ir::Expression& root) {
            if (declaration != nullptr && is_followed(declaration->variable)) {
              follow_into(ir::place_of(bounds_of(declaration->variable)), root);
            } else if (exit != nullptr && added_.result != nullptr) {
              follow_into(ir::dereference(ir::value_of(added_.result)), root);
            } else if (loop != nullptr && loop->condition && &root == &*loop->condition) {
              check_loop_condition(root);
            } else {
              check(root);
            }
          },
          [&](ir::Block& inner) { check(inner); });
    }
  }

  /// `while (p[i] != end)` would never end on the zeros that failed reads give.
  void check_loop_condition(ir::Expression& condition) {
    const ir::Type* truth = types_.scalar(Scalar::i32);
    in_loop_condition_ = true;
    check(condition);
    in_loop_condition_ = false;
    ir::Variable* is_sound = std::exchange(condition_is_sound_, nullptr);
    if (is_sound == nullptr) return;
    condition = ir::after(ir::list(ir::assign(ir::place_of(is_sound), ir::constant(truth, 1))),
                          both(std::move(condition), ir::value_of(is_sound)));
  }

  // Values.

  void check(ir::Expression& value) {
    Steps steps;
    if (value.type->is_pointer()) {
      follow(value, steps);
    } else {
      check_operands(value, steps);
    }
    if (!steps.empty()) value = ir::after(std::move(steps), std::move(value));
  }

  void check_operands(ir::Expression& node, Steps& steps) {
    const auto* call = node.as<ir::Call>();
    if (ir::is_access(node)) {
      check_access(node, steps);
    } else if (accesses_memory(node)) {
      check_builtin(node, steps);
    } else if (call != nullptr && call->callee->origin == ir::Origin::user) {
      pass_bounds(node, steps);
    } else {
      for (ir::Expression& operand : node.operands) check(operand);
    }
  }

  /// Evaluates `value` now, whether or not an access is made.
  void settle(ir::Expression& value, Steps& steps) {
    check(value);
    value = ir::reusable(program_, function_, std::move(value), steps);
  }

  void check_access(ir::Expression& access, Steps& steps) {
    const bool writes = !access.is<ir::Load>();
    if (ir::whole_object(access[0]).is<ir::Reference>()) {
      if (writes) check(access[1]);
      return;
    }
    if (writes) settle(access[1], steps);
    const ir::Location where = ir::whole_object(access[0]).where;
    const Limits limits = locate(access[0], steps);
    // A driver may read and write the whole of a vector to change a lane.
    const ir::Type* touched = (access[0].is<ir::Swizzle>() ? access[0][0] : access[0]).type;
    std::optional<ir::Expression> allowed;
    require(allowed, limits, spans_.number(touched->size()), {writes, where, ""});
    make_conditional(access, std::move(allowed),
                     access.is<ir::Assign>() ? access[1] : ir::nothing(types_, access.type), steps);
  }

  void check_builtin(ir::Expression& call, Steps& steps) {
    std::vector<Limits> limits(call.operands.size());
    for (std::size_t i = 0; i < limits.size(); ++i) {
      if (call[i].type->is_pointer()) {
        limits[i] = follow(call[i], steps);
      } else {
        settle(call[i], steps);
      }
    }
    const auto* builtin = call.as<ir::Builtin>();
    const std::string name = builtin != nullptr ? builtin->name : "";
    std::optional<ir::Expression> allowed;
    for (BuiltinAccess& access : accesses_of(types_, call)) {
      const ir::Type* element = call[access.pointer].type->element;
      spans_.advance(limits[access.pointer], spans_.bytes_of(std::move(access.first), element));
      require(allowed, limits[access.pointer], spans_.bytes_of(std::move(access.count), element),
              {access.writes, call.where, name});
    }
    const bool is_retried = facts_of(call).result == BuiltinFacts::Result::success;
    make_conditional(call, std::move(allowed),
                     is_retried ? ir::constant(call.type, 1) : ir::nothing(types_, call.type),
                     steps);
  }

  void pass_bounds(ir::Expression& call, Steps& steps) {
    for (std::size_t i = 0, count = call.operands.size(); i < count; ++i) {
      if (call[i].type->is_pointer()) {
        ir::Expression bounds = spans_.record_of(follow(call[i], steps));
        call.operands.push_back(std::move(bounds));
      } else {
        check(call[i]);
      }
    }
  }

  // Pointers and places. Afterwards the expression has no effects: they have joined the steps.

  Limits follow(ir::Expression& pointer, Steps& steps) {
    if (pointer.is<ir::Zero>()) return {span_of("NULL", pointer.type->element, 0)};
    if (pointer.is<ir::AddressOf>()) return locate_address(pointer[0], steps);
    if (pointer.is<ir::Decay>()) return follow_decay(pointer[0], steps);
    if (pointer.is<ir::Convert>() && pointer[0].type->is_pointer()) {
      Limits limits = follow(pointer[0], steps);
      if (pointer.type->element != pointer[0].type->element) limits.members.clear();
      return limits;
    }
    if (const auto* binary = pointer.as<ir::Binary>())
      return follow_sum(pointer, binary->op, steps);
    if (pointer.is<ir::Sequence>()) return follow_sequence(pointer, steps);
    if (pointer.is<ir::Conditional>()) return follow_choice(pointer, steps);
    if (const auto* call = pointer.as<ir::Call>(); call && call->callee->origin == ir::Origin::user)
      return follow_result(pointer, steps);
    if (facts_of(pointer).result == BuiltinFacts::Result::same_pointer)
      return follow(pointer[0], steps);

    if (ir::is_access(pointer) && pointer[0].is<ir::Reference>() &&
        is_followed(ir::variable_of(pointer[0])))
      return follow_variable(pointer, steps);
    check_operands(pointer, steps);
    save(pointer, steps);
    Span span = span_of("NULL", pointer.type->element, module::unknown_size);
    // A failed read gives a null pointer. In the other spaces, address 0 can be real.
    const ir::Space space = pointer.type->pointee.space;
    if (space != ir::Space::local && space != ir::Space::private_)
      span.size = ir::conditional(pointer, std::move(span.size), spans_.number(0));
    return {std::move(span)};
  }

  Limits follow_decay(ir::Expression& array, Steps& steps) {
    Limits limits = locate_address(array, steps);
    // A last member of one element is the old way to write one of any length.
    if (const auto* part = array.as<ir::Member>(); part != nullptr && array.type->count > 1) {
      const std::string& name = array[0].type->record->fields[part->field].name;
      limits.members.push_back(span_of(name, array.type, array.type->size()));
    }
    return limits;
  }

  /// Of `pointer + count`, `pointer - count` or `pointer[count]`.
  Limits follow_sum(ir::Expression& sum, ir::BinaryOp op, Steps& steps) {
    Limits limits = follow(sum[0], steps);
    settle(sum[1], steps);
    const bool was_at_start = Spans::known(limits.object.offset) == 0;
    spans_.advance(limits, spans_.bytes_of(sum[1], sum[0].type->element), op);
    if (was_at_start && op == ir::BinaryOp::add && sum.is<ir::Index>() && !Spans::known(sum[1])) {
      limits.object.index = sum[1];
      limits.object.stride = sum.type->size();
    }
    return limits;
  }

  Limits follow_sequence(ir::Expression& sequence, Steps& steps) {
    ir::Expression last = std::move(sequence.operands.back());
    sequence.operands.pop_back();
    for (ir::Expression& step : sequence.operands) {
      check(step);
      steps.push_back(std::move(step));
    }
    sequence = std::move(last);
    return follow(sequence, steps);
  }

  Limits follow_choice(ir::Expression& choice, Steps& steps) {
    ir::Variable* bounds = program_.add_temporary(function_, "bounds", spans_.record_type());
    check(choice[0]);
    follow_into(ir::place_of(bounds), choice[1]);
    follow_into(ir::place_of(bounds), choice[2]);
    save(choice, steps);
    return {Spans::span_in(bounds)};
  }

  Limits follow_result(ir::Expression& call, Steps& steps) {
    ir::Variable* bounds = program_.add_temporary(function_, "bounds", spans_.record_type());
    pass_bounds(call, steps);
    call.operands.push_back(ir::address_of(types_, ir::place_of(bounds)));
    save(call, steps);
    return {Spans::span_in(bounds)};
  }

  Limits follow_variable(ir::Expression& access, Steps& steps) {
    ir::Variable* bounds = bounds_of(ir::variable_of(access[0]));
    Limits limits{Spans::span_in(bounds)};
    if (access.is<ir::Load>()) {
      if (bounds->bounds_of && is_only_launched_ && !changed_.contains(ir::variable_of(access)))
        limits.object.offset = spans_.number(0);
      return limits;
    }
    if (const auto* update = access.as<ir::Update>()) {
      settle(access[1], steps);
      const ir::Expression step = spans_.bytes_of(access[1], update->computed_in->element);
      steps.push_back(ir::assign(ir::member(ir::place_of(bounds), 0),
                                 spans_.apply(update->op, limits.object.offset, step)));
      if (update->form == ir::Update::Form::postfix) {
        spans_.advance(
            limits, step,
            update->op == ir::BinaryOp::add ? ir::BinaryOp::subtract : ir::BinaryOp::add);
        save(access, steps);
        return limits;
      }
    } else {
      follow_into(ir::place_of(bounds), access[1]);
    }
    steps.push_back(std::exchange(access, ir::load(access[0])));
    return limits;
  }

  /// Makes evaluating `pointer` also store its bounds.
  void follow_into(ir::Expression bounds, ir::Expression& pointer) {
    Steps steps;
    ir::Expression value = spans_.record_of(follow(pointer, steps));
    steps.push_back(ir::assign(std::move(bounds), std::move(value)));
    pointer = ir::after(std::move(steps), std::move(pointer));
  }

  /// What is reached through the pointer may be more than the place.
  Limits locate_address(ir::Expression& place, Steps& steps) {
    Limits limits = locate(place, steps);
    limits.object.index.reset();
    return limits;
  }

  Limits locate(ir::Expression& place, Steps& steps) {
    if (const auto* reference = place.as<ir::Reference>()) {
      const ir::Variable& variable = *reference->variable;
      return {span_of(variable.name, variable.type->lane(), variable.type->size())};
    }
    if (place.is<ir::Dereference>()) return follow(place[0], steps);
    if (place.is<ir::Index>()) return follow_sum(place, ir::BinaryOp::add, steps);
    if (place.is<ir::Temporary>()) {
      check(place[0]);
      ir::pin(program_, function_, place, steps);
      return {span_of("(literal)", place.type, place.type->size())};
    }
    Limits limits = locate(place[0], steps);
    if (const auto* part = place.as<ir::Member>())
      spans_.advance(limits, spans_.number(place[0].type->record->fields[part->field].offset));
    return limits;
  }

  void save(ir::Expression& value, Steps& steps) {
    value = ir::reusable(program_, function_, std::move(value), steps);
  }

  // Bounds.

  /// Nothing but this function's own assignments can change it.
  bool is_followed(const ir::Variable* variable) const {
    return variable->type->is_pointer() && variable->qualifiers.space == ir::Space::private_ &&
           !variable->ambient && !escaped_.contains(variable);
  }

  ir::Variable* bounds_of(const ir::Variable* pointer) {
    ir::Variable*& bounds = added_.bounds[pointer];
    if (bounds == nullptr)
      bounds = program_.add_temporary(function_, pointer->name + "_bounds", spans_.record_type());
    return bounds;
  }

  Span span_of(const std::string& name, const ir::Type* type, std::uint64_t size) {
    return {spans_.number(0), spans_.number(size),
            ir::constant(types_.scalar(Scalar::u32), sites_.object(name, type))};
  }

  // Tests.

  struct Purpose {
    bool writes;
    ir::Location where;
    std::string builtin;
  };

  /// Adds to `allowed` that `size` bytes lie within the limits.
  void require(std::optional<ir::Expression>& allowed, Limits limits, const ir::Expression& size,
               const Purpose& purpose) {
    limits.members.push_back(std::move(limits.object));
    for (const Span& span : limits.members) {
      std::optional<ir::Expression> fits = spans_.test(span, size);
      if (!fits) continue;
      ir::Expression passes = either(std::move(*fits), report(span, size, purpose));
      allowed = allowed ? both(std::move(*allowed), std::move(passes)) : std::move(passes);
    }
  }

  ir::Expression report(const Span& span, const ir::Expression& size, const Purpose& purpose) {
    ir::Expression is_allowed =
        sites_.report(purpose.writes ? CheckSites::Kind::write : CheckSites::Kind::read,
                      purpose.where ? purpose.where : where_, purpose.builtin,
                      {span.object, span.offset, size, span.size});
    if (!in_loop_condition_) return is_allowed;
    const ir::Type* truth = is_allowed.type;
    if (condition_is_sound_ == nullptr)
      condition_is_sound_ = program_.add_temporary(function_, "is_sound", truth);
    return either(std::move(is_allowed),
                  ir::assign(ir::place_of(condition_is_sound_), ir::zero(truth)));
  }

  void make_conditional(ir::Expression& access, std::optional<ir::Expression> allowed,
                        ir::Expression instead, Steps& steps) {
    if (!allowed) return;
    access = ir::only_if(program_, function_, std::move(*allowed), std::move(access),
                         std::move(instead), steps);
  }

  ir::Expression both(ir::Expression left, ir::Expression right) {
    return ir::compare(types_, ir::BinaryOp::logical_and, std::move(left), std::move(right));
  }
  ir::Expression either(ir::Expression left, ir::Expression right) {
    return ir::compare(types_, ir::BinaryOp::logical_or, std::move(left), std::move(right));
  }

  ir::Program& program_;
  ir::Types& types_;
  CheckSites& sites_;
  const Spans& spans_;
  ir::Function& function_;
  AddedParameters added_;
  bool is_only_launched_ = false;  ///< So its pointers come in at the starts of their objects.
  std::set<const ir::Variable*> escaped_;
  std::set<const ir::Variable*> changed_;
  ir::Location where_;  ///< Of the statement in hand.
  bool in_loop_condition_ = false;
  ir::Variable* condition_is_sound_ = nullptr;
};

AddedParameters add_bounds_parameters(ir::Program& program, CheckSites& sites,
                                      const ir::Type* bounds_type, ir::Function& function) {
  AddedParameters added;
  const auto count = static_cast<std::uint32_t>(function.parameters.size());
  for (std::uint32_t i = 0; i < count; ++i) {
    const ir::Variable* pointer = function.parameters[i];
    if (!pointer->type->is_pointer()) continue;
    ir::Variable* bounds = program.add_parameter(function, pointer->name + "_bounds", bounds_type);
    added.bounds[pointer] = bounds;
    if (function.role != ir::Function::Role::helper)
      bounds->bounds_of = {i, sites.object(pointer->name, pointer->type->element)};
  }
  if (function.result->is_pointer())
    added.result =
        program.add_parameter(function, "result_bounds", program.types.pointer(bounds_type, {}));
  return added;
}

}  // namespace

void check_bounds(ir::Program& program, CheckSites& sites) {
  const Spans spans{program};
  const std::vector<ir::Function*> functions = ir::reachable(program);
  std::set<const ir::Function*> called;
  for (ir::Function* function : functions) {
    ir::for_each_expression(function->body, [&](ir::Expression& node) {
      if (const auto* call = node.as<ir::Call>()) called.insert(call->callee);
    });
  }
  for (ir::Function* function : functions) {
    if (function->origin != ir::Origin::user) continue;
    BoundsChecker{program, sites, spans, *function,
                  add_bounds_parameters(program, sites, spans.record_type(), *function)}
        .run(!called.contains(function));
  }
}

}  // namespace koine::compiler
