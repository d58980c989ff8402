#include "compiler/lower/split_on_probes.hpp"

#include <utility>

#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

class ProbeSplitting {
 public:
  ProbeSplitting(ir::Program& program, ir::Function& probe) : program_{program}, probe_{probe} {
    for (ir::Function* function : ir::reachable(program)) {
      ir::for_each_expression(function->body, [&](ir::Expression& node) {
        const auto* call = node.as<ir::Call>();
        if (call != nullptr && (call->callee == &probe || askers_.contains(call->callee)))
          askers_.insert(function);
      });
    }
  }

  void run() {
    // One kernel may call another, so all are copied before any is changed.
    std::map<ir::Function*, ir::If> choices;
    for (ir::Function* kernel : program_.kernels) {
      if (!askers_.contains(kernel)) continue;
      const auto given = [&](bool answer) -> ir::Block {
        return {
            ir::evaluate(ir::call(copy_for(*kernel, answer), ir::values_of(kernel->parameters)))};
      };
      choices.emplace(kernel, ir::If{ir::call(&probe_, {}), given(true), given(false)});
    }
    for (auto& [kernel, choice] : choices) {
      kernel->body = {{std::move(choice)}};
      kernel->temporaries.clear();
    }
  }

 private:
  ir::Function* copy_for(const ir::Function& function, bool answer) {
    ir::Function*& copy = copies_[{&function, answer}];
    if (copy != nullptr) return copy;
    copy = &ir::clone(program_, function);
    if (std::exchange(copy->role, ir::Function::Role::helper) != ir::Function::Role::helper)
      copy->inlining = ir::Function::Inlining::always;
    ir::for_each_expression(copy->body, [&](ir::Expression& node) {
      auto* call = node.as<ir::Call>();
      if (call == nullptr) return;
      if (call->callee == &probe_) {
        node.become(ir::constant(node.type, answer ? 1 : 0));
      } else if (askers_.contains(call->callee)) {
        call->callee = copy_for(*call->callee, answer);
      }
    });
    return copy;
  }

  ir::Program& program_;
  ir::Function& probe_;
  std::set<const ir::Function*> askers_;  ///< They reach the probe.
  std::map<std::pair<const ir::Function*, bool>, ir::Function*> copies_;
};

}  // namespace

void split_on_probes(ir::Program& program) {
  for (ir::Function* function : ir::reachable(program)) {
    if (function->name.starts_with("koine_probe_") && function->parameters.empty())
      ProbeSplitting{program, *function}.run();
  }
}

}  // namespace koine::compiler
