// Follows which values vary between the work-items of a group, statement by statement. What is
// read from shared memory varies only if its address does.

#include "compiler/analysis/divergence.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/analysis/builtin_facts.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

bool calls(const ir::Expression& value, std::string_view builtin) {
  if (value.is<ir::Convert>()) return calls(value[0], builtin);
  return value.is<ir::Builtin>() && value.as<ir::Builtin>()->name == builtin;
}

/// A group's first global id, or its number, worked out by hand.
bool locates_group(const ir::Expression& node) {
  const auto* binary = node.as<ir::Binary>();
  return binary != nullptr && calls(node[0], "get_global_id") &&
         ((binary->op == ir::BinaryOp::subtract && calls(node[1], "get_local_id")) ||
          (binary->op == ir::BinaryOp::divide && calls(node[1], "get_local_size")));
}

/// Collects the private variables that a pointer may lead to. A subscript makes no such pointer.
void find_escaped(const ir::Expression& node, std::set<const ir::Variable*>& escaped,
                  bool is_subscripted = false) {
  if (node.is<ir::AddressOf>() || (node.is<ir::Decay>() && !is_subscripted)) {
    const ir::Variable* variable = ir::enclosing_variable(node[0]);
    if (variable != nullptr && variable->qualifiers.space == ir::Space::private_)
      escaped.insert(variable);
  }
  for (const ir::Expression& operand : node.operands)
    find_escaped(operand, escaped, node.is<ir::Index>());
}

/// One call of a function: what is known on the way in.
struct CallContext {
  ir::Function* function;
  std::vector<bool> varying_parameters;
  bool is_divergent;

  bool operator<(const CallContext& other) const {
    return std::tie(function, varying_parameters, is_divergent) <
           std::tie(other.function, other.varying_parameters, other.is_divergent);
  }
};

struct DivergenceFindings {
  Rigour rigour;
  std::map<CallContext, bool> result_varies;
  /// Built-ins by their unit and token, which is the source's order.
  std::map<std::pair<std::uint32_t, std::uint32_t>, const ir::Expression*> calls;
};

class DivergenceWalk {
 public:
  /// Gives whether the result varies.
  static bool call(DivergenceFindings& findings, const CallContext& context) {
    if (const auto known = findings.result_varies.find(context);
        known != findings.result_varies.end())
      return known->second;
    DivergenceWalk walk{findings, context.is_divergent};
    if (walk.is_strict_) walk.note_what_is_not_followed(*context.function);
    for (std::size_t i = 0; i < context.varying_parameters.size(); ++i)
      walk.set(context.function->parameters[i], context.varying_parameters[i]);
    walk.follow(context.function->body);
    return findings.result_varies[context] = walk.result_varies_;
  }

 private:
  /// The ways in which some work-items of the group are not here.
  struct Absences {
    bool took_other_branch = false;
    bool continued = false;
    bool broke = false;
    bool returned = false;
  };

  DivergenceWalk(DivergenceFindings& findings, bool is_divergent)
      : findings_{findings},
        is_strict_{findings.rigour != Rigour::likely},
        absent_{.took_other_branch = is_divergent} {}

  void note_what_is_not_followed(ir::Function& function) {
    ir::for_each_root(function.body, [&](ir::Expression& root) { find_escaped(root, escaped_); });
    ir::for_each_statement(function.body, [&](ir::Statement& statement) {
      absent_.took_other_branch |= statement.is<ir::Goto>();
    });
  }

  /// Each work-item may find something else there, though all have the same address for it.
  bool is_unknown(const ir::Expression& place) const {
    const ir::Qualifiers qualifiers = ir::qualifiers_of(place);
    if (qualifiers.is_volatile || qualifiers.space == ir::Space::generic) return true;
    const ir::Variable* variable = ir::enclosing_variable(place);
    return qualifiers.space == ir::Space::private_ &&
           (variable == nullptr || escaped_.contains(variable));
  }

  /// Sub-groups get different answers from what is the same within each.
  bool may_differ(const ir::Expression& call) const {
    const BuiltinFacts& facts = facts_of(call);
    if (facts.party != BuiltinFacts::Party::sub_group)
      return facts.is_atomic || facts.reach != BuiltinFacts::Reach::nothing;
    if (calls(call, "get_sub_group_size")) return findings_.rigour == Rigour::certain;
    return !calls(call, "get_max_sub_group_size") && !calls(call, "get_num_sub_groups") &&
           !calls(call, "get_enqueued_num_sub_groups");
  }

  /// Those that return are gone for good, so what the others go on to compute is still uniform.
  bool will_rejoin() const {
    return absent_.took_other_branch || absent_.continued || absent_.broke;
  }

  void follow(ir::Block& block) {
    for (ir::Statement& statement : block) {
      std::visit(
          Overloaded{
              [&](ir::Block& inner) { follow(inner); },
              [&](ir::Declare& declared) { set(declared.variable, varies(declared.value)); },
              [&](ir::Evaluate& evaluated) { varies(evaluated.value); },
              [&](ir::If& branch) { follow(branch); },
              [&](ir::Loop& loop) { follow(loop); },
              [&](ir::Switch& choice) { follow(choice); },
              [&](ir::Case&) { forget_uniform_since(made_uniform_before_switch_); },
              [&](ir::Break&) { absent_.broke |= absent_.took_other_branch || absent_.continued; },
              [&](ir::Continue&) { absent_.continued |= absent_.took_other_branch; },
              [&](ir::Return& exit) {
                result_varies_ |= varies(exit.value) || will_rejoin();
                absent_.returned |= will_rejoin();
              },
              [](auto& /*label_or_jump*/) {},
          },
          statement.kind);
    }
  }

  /// Follows something that only some work-items do if `is_partial`, and that all may skip.
  void follow_optional(bool is_partial, const std::function<void()>& action) {
    const std::size_t first_made_uniform = made_uniform_.size();
    const bool outer = absent_.took_other_branch;
    absent_.took_other_branch |= is_partial;
    action();
    absent_.took_other_branch = outer;
    forget_uniform_since(first_made_uniform);
  }

  void forget_uniform_since(std::size_t count) {
    for (; made_uniform_.size() > count; made_uniform_.pop_back())
      varying_.insert(made_uniform_.back());
  }

  void follow(ir::If& branch) {
    const bool is_partial = varies(branch.condition);
    follow_optional(is_partial, [&] { follow(branch.then); });
    follow_optional(is_partial, [&] { follow(branch.otherwise); });
  }

  void follow(ir::Switch& choice) {
    const bool broke = absent_.broke;
    const bool is_partial = varies(choice.value);
    const std::size_t outer = std::exchange(made_uniform_before_switch_, made_uniform_.size());
    follow_optional(is_partial, [&] { follow(choice.body); });
    made_uniform_before_switch_ = outer;
    absent_.broke = broke;
  }

  void follow(ir::Loop& loop) {
    follow(loop.start);
    const Absences outer = absent_;
    for (std::optional<Knowledge> before; before != knowledge();) {
      before = knowledge();
      follow_optional(false, [&] {
        absent_.broke |= varies(loop.condition);
        follow_optional(false, [&] { follow(loop.body); });
        absent_.continued = outer.continued;
        varies(loop.step);
      });
    }
    absent_.broke = outer.broke;
  }

  /// It only grows from one round of a loop to the next.
  using Knowledge = std::tuple<std::size_t, bool, bool>;
  Knowledge knowledge() const { return {varying_.size(), absent_.broke, absent_.returned}; }

  void set(const ir::Variable* variable, bool is_varying) {
    if (escaped_.contains(variable)) return;  // Its value is unknown, but its address is uniform.
    if (is_varying) {
      varying_.insert(variable);
    } else if (varying_.erase(variable) != 0) {
      made_uniform_.push_back(variable);
    }
  }

  bool varies(std::optional<ir::Expression>& value) { return value && varies(*value); }

  bool varies(ir::Expression& node) {
    if (const auto* reference = node.as<ir::Reference>())
      return varying_.contains(reference->variable);
    if (!is_strict_ && locates_group(node)) return false;
    const auto* binary = node.as<ir::Binary>();
    const bool chooses =
        node.is<ir::Conditional>() || (binary != nullptr && ir::is_logical(binary->op));
    std::vector<bool> operands;
    for (ir::Expression& operand : node.operands) {
      if (chooses && !operands.empty()) {
        follow_optional(operands[0], [&] { operands.push_back(varies(operand)); });
      } else {
        operands.push_back(varies(operand));
      }
    }
    const bool any = std::ranges::count(operands, true) > 0 ||
                     (is_strict_ && ir::is_access(node) && is_unknown(node[0]));
    if (node.is<ir::Sequence>()) return operands.back();
    if (node.is<ir::Assign>() || node.is<ir::Update>()) {
      const bool replaces = node.is<ir::Assign>() && node[0].is<ir::Reference>();
      return store(node[0], replaces ? operands[1] : any);
    }
    const bool is_divergent = will_rejoin() || absent_.returned;
    if (const auto* own = node.as<ir::Call>())
      return call(findings_, {own->callee, operands, is_divergent});
    const BuiltinFacts& facts = facts_of(node);
    const bool joins_group = facts.party == BuiltinFacts::Party::work_group;
    if (is_divergent && (joins_group || facts.exchanges) && node.where)
      findings_.calls[{node.where.unit, node.where.token}] = &node;
    if (is_strict_ && may_differ(node)) return true;
    return facts.gives_varying() || (any && !joins_group);
  }

  bool store(const ir::Expression& place, bool is_varying) {
    const ir::Variable* variable = ir::enclosing_variable(place);
    if (variable != nullptr && variable->qualifiers.space == ir::Space::private_)
      set(variable, is_varying || will_rejoin());
    return is_varying;
  }

  DivergenceFindings& findings_;
  bool is_strict_;
  Absences absent_;
  std::set<const ir::Variable*> escaped_;  ///< Only if it is strict.
  std::set<const ir::Variable*> varying_;
  std::vector<const ir::Variable*> made_uniform_;
  std::size_t made_uniform_before_switch_ = 0;
  bool result_varies_ = false;
};

}  // namespace

std::vector<const ir::Expression*> divergent_builtins(const std::vector<ir::Function*>& kernels,
                                                      Rigour rigour) {
  DivergenceFindings findings{rigour};
  for (ir::Function* kernel : kernels) DivergenceWalk::call(findings, {kernel, {}, false});
  std::vector<const ir::Expression*> calls;
  calls.reserve(findings.calls.size());
  for (const auto& [position, call] : findings.calls) calls.push_back(call);
  return calls;
}

const ir::Expression* divergent_exchange(ir::Function& kernel, Rigour rigour) {
  for (const ir::Expression* call : divergent_builtins({&kernel}, rigour)) {
    if (facts_of(*call).exchanges) return call;
  }
  return nullptr;
}

}  // namespace koine::compiler
