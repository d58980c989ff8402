#include "compiler/lower/supply_sub_group_sizes.hpp"

#include "compiler/analysis/builtin_facts.hpp"
#include "compiler/analysis/divergence.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/walk.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

/// A vendor's own code has the hardware's warps, whatever the kernel requires.
bool depends_on_lanes(const ir::Expression& node) {
  return facts_of(node).party == BuiltinFacts::Party::sub_group &&
         !node.as<ir::Builtin>()->name.starts_with(ir::vendor_code_prefix);
}

class SubGroupSizing {
 public:
  SubGroupSizing(ir::Program& program, const Library& library, const Target& target)
      : program_{program}, library_{library}, target_{target} {
    for (ir::Function* function : ir::reachable(program)) {
      ir::for_each_expression(function->body, [&](ir::Expression& node) {
        if (depends_on_lanes(node) || callee_with_lanes(node)) with_lanes_.insert(function);
        if (facts_of(node).needs_full_warp || with_full_warps_.contains(callee_with_lanes(node)))
          with_full_warps_.insert(function);
      });
    }
  }

  GroupMultiples run() {
    GroupMultiples multiples;
    for (ir::Function* kernel : program_.kernels) {
      check_called_kernels(*kernel);
      if (with_full_warps_.contains(kernel)) {
        if (is_supplied(*kernel)) {
          program_.refuse(
              kernel->where,
              formatted(
                  "matrix tiles need the device's own sub-groups, which on {} have a size of {}: "
                  "remove intel_reqd_sub_group_size, and use MATRIX_LANES",
                  target_.name, target_.sub_group_size));
        }
        multiples[kernel] = target_.sub_group_size;
      }
      if (!is_supplied(*kernel) || divergent_exchange(*kernel, Rigour::certain) == nullptr)
        continue;
      if (const auto* call = divergent_exchange(*kernel, Rigour::certain_if_sub_groups_are_full))
        refuse_divergent(*kernel, *call);
      multiples[kernel] = lanes_of(*kernel);
    }
    for (ir::Function* kernel : program_.kernels) {
      if (is_supplied(*kernel)) resize(*kernel, lanes_of(*kernel));
    }
    return multiples;
  }

 private:
  std::uint32_t lanes_of(const ir::Function& kernel) const {
    return kernel.required_sub_group_size.value_or(target_.sub_group_size);
  }
  bool is_supplied(const ir::Function& kernel) const {
    return lanes_of(kernel) != target_.sub_group_size;
  }

  ir::Function* callee_with_lanes(const ir::Expression& node) const {
    const auto* call = node.as<ir::Call>();
    return call != nullptr && with_lanes_.contains(call->callee) ? call->callee : nullptr;
  }

  /// A kernel owns its `local` variables, so there can be no second copy of it for another size.
  void check_called_kernels(ir::Function& kernel) const {
    if (!with_lanes_.contains(&kernel)) return;
    for (const ir::Function* callee : ir::reachable_from({&kernel})) {
      if (callee->role != ir::Function::Role::kernel || !with_lanes_.contains(callee) ||
          callee->required_sub_group_size == kernel.required_sub_group_size) {
        continue;
      }
      program_.refuse(callee->where,
                      formatted("'{}' calls this kernel but does not require the same size of "
                                "sub-group: move what they share into a function",
                                kernel.name));
    }
  }

  [[noreturn]] void refuse_divergent(const ir::Function& kernel, const ir::Expression& call) const {
    program_.refuse(
        call.where,
        formatted("'{}' requires sub-groups of {}, which on {} go through local memory, so all "
                  "work-items of a group must reach this '{}': move it out of what may depend on "
                  "their ids, on pointers to private memory, or on 'goto'",
                  kernel.name, lanes_of(kernel), target_.name, call.as<ir::Builtin>()->name));
  }

  void resize(ir::Function& function, std::uint32_t lanes) {
    ir::for_each_expression(function.body, [&](ir::Expression& node) {
      if (ir::Function* callee = callee_with_lanes(node)) {
        if (callee->role != ir::Function::Role::kernel)
          node.as<ir::Call>()->callee = copy_for(*callee, lanes);
      } else if (depends_on_lanes(node)) {
        std::string& name = node.as<ir::Builtin>()->name;
        if (!library_.has_any(std::string{sized_prefix} + name)) {
          program_.refuse(node.where, formatted("this function works only with the device's own "
                                                "sub-groups, and on {} those do not have {} lanes",
                                                target_.name, lanes));
        }
        name.insert(0, sized_prefix);
        node.operands.push_back(ir::constant(program_.types.scalar(Scalar::u32), lanes));
      }
    });
  }

  ir::Function* copy_for(const ir::Function& function, std::uint32_t lanes) {
    ir::Function*& copy = copies_[{&function, lanes}];
    if (copy == nullptr) {
      copy = &ir::clone(program_, function);
      resize(*copy, lanes);
    }
    return copy;
  }

  ir::Program& program_;
  const Library& library_;
  const Target& target_;
  std::set<const ir::Function*> with_lanes_;  ///< They reach a sub-group function.
  std::set<const ir::Function*> with_full_warps_;
  std::map<std::pair<const ir::Function*, std::uint32_t>, ir::Function*> copies_;
};

}  // namespace

GroupMultiples supply_sub_group_sizes(ir::Program& program, const Library& library,
                                      const Target& target) {
  if (std::ranges::none_of(program.kernels, &ir::Function::synchronizes)) return {};
  return SubGroupSizing{program, library, target}.run();
}

}  // namespace koine::compiler
