#include "compiler/lower/link_builtins.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "compiler/analysis/builtin_facts.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"
#include "compiler/lower/lanewise.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

/// A built-in by name and types.
struct Overload {
  std::string name;
  const ir::Type* result;
  std::vector<const ir::Type*> operands;

  bool involves_half() const {
    return result->is_half() || std::ranges::any_of(operands, [](const ir::Type* type) {
             return (type->is_pointer() ? type->element : type)->is_half();
           });
  }

  bool is_lanewise() const {
    return result->is_vector() && std::ranges::any_of(operands, &ir::Type::is_vector) &&
           std::ranges::all_of(operands, [&](const ir::Type* type) {
             return !type->is_vector() || type->lanes() == result->lanes();
           });
  }

  /// With `change` applied to each type, and to what each pointer points to.
  Overload mapped(ir::Types& types,
                  const std::function<const ir::Type*(const ir::Type*)>& change) const {
    Overload other{name, change(result), operands};
    for (const ir::Type*& type : other.operands) {
      type =
          type->is_pointer() ? types.pointer(change(type->element), type->pointee) : change(type);
    }
    return other;
  }

  Overload for_one_lane(ir::Types& types) const {
    Overload scalar = mapped(types, &ir::Type::lane);
    if (name.starts_with("convert_")) {
      std::erase_if(scalar.name, [](unsigned char c) { return std::isdigit(c); });
    }
    return scalar;
  }

  Overload in_float(ir::Types& types) const {
    return mapped(types, [&](const ir::Type* type) {
      return type->is_half() ? types.with_lanes_of(type, Scalar::f32) : type;
    });
  }
};

class Linker {
 public:
  Linker(ir::Program& program, Library& library, const Target& target, const Options& options)
      : program_{program},
        types_{program.types},
        library_{library},
        target_{target},
        options_{options} {}

  ir::Expression linked(ir::Expression& call) {
    // Without a scope it is `barrier`, whose flags the driver must see as they were written.
    if (call.as<ir::Builtin>()->name == "work_group_barrier" && call.operands.size() == 1)
      call.kind = ir::Builtin{"barrier"};
    const Overload wanted{call.as<ir::Builtin>()->name, call.type, ir::types_of(call.operands)};
    const std::optional<ArchiveEntry> definition = underlying(wanted);
    if (!definition) refuse(wanted, call.where);

    if (definition->is_standard && is_left_to_driver(wanted)) return drivers_own(call);
    if (library_.find(wanted.name, wanted.operands)) {
      if (definition->function.empty()) refuse(wanted, call.where);
      return direct(*definition, call);
    }
    if (!wanted.is_lanewise()) return through_float(wanted, std::move(call.operands));

    const Overload scalar = wanted.for_one_lane(types_);
    return lanewise(
        program_, wanted.name, wanted.result, std::move(call.operands), [&](auto& lanes) {
          if (!definition->is_predicate) return ir::builtin(scalar.name, scalar.result, lanes);
          return all_ones_if(types_, scalar.result,
                             ir::builtin(scalar.name, types_.scalar(Scalar::i32), lanes));
        });
  }

 private:
  bool is_left_to_driver(const Overload& wanted) const {
    if (!target_.language.has_standard_library || wanted.involves_half()) return false;
    // Oclgrind rounds conversions wrongly, and misreads a scalar among vectors.
    const bool is_mixed =
        wanted.is_lanewise() && std::ranges::any_of(wanted.operands, &ir::Type::is_scalar);
    return !options_.checks_races || (!is_mixed && wanted.name.find("_rt") == std::string::npos);
  }

  static ir::Expression drivers_own(ir::Expression& call) {
    std::vector<ir::Expression> steps;
    if (facts_of(call).ordering == BuiltinFacts::Ordering::by_flags) fix_flags(call[0], steps);
    return ir::after(std::move(steps), ir::native_call(call.as<ir::Builtin>()->name, call.type,
                                                       std::move(call.operands)));
  }

  /// Intel's and Mesa's compilers abort on fence flags that are no literal, and OpenCL 1.2 has no
  /// flag for images.
  static void fix_flags(ir::Expression& flags, std::vector<ir::Expression>& steps) {
    constexpr std::uint64_t local_and_global = 3;
    if (flags.is<ir::Integer>() && flags.as<ir::Integer>()->bits <= local_and_global) return;
    ir::Expression given =
        std::exchange(flags, ir::node(ir::Integer{local_and_global}, flags.type));
    if (!ir::is_repeatable(given)) steps.push_back(std::move(given));
  }

  /// The definition from which this overload is made.
  std::optional<ArchiveEntry> underlying(const Overload& wanted) {
    if (auto exact = library_.find(wanted.name, wanted.operands)) return exact;
    if (wanted.is_lanewise()) return underlying(wanted.for_one_lane(types_));
    const bool takes_half = std::ranges::any_of(wanted.operands, &ir::Type::is_half);
    return takes_half ? underlying(wanted.in_float(types_)) : std::nullopt;
  }

  [[noreturn]] void refuse(const Overload& wanted, ir::Location where) const {
    std::string parameters;
    for (const ir::Type* type : wanted.operands) {
      parameters += (parameters.empty() ? "" : ", ") + ir::type_name(type);
    }
    program_.refuse(where, formatted("the built-in function '{}({})' is not available on {}",
                                     wanted.name, parameters, target_.name));
  }

  ir::Expression direct(const ArchiveEntry& definition, ir::Expression& call) {
    ir::Function* callee = library_.load(definition);
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
      call[i] = ir::convert(callee->parameters[i]->type, call.take(i));
    }
    if (definition.spelling.empty()) {
      return ir::convert(call.type, ir::call(callee, std::move(call.operands)));
    }

    std::vector<ir::Expression> steps;
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
      const bool is_unused =
          definition.spelling.find(formatted("${}", i)) == std::string_view::npos;
      if (is_unused && !ir::is_repeatable(call[i]))
        steps.push_back(std::exchange(call[i], ir::zero(call[i].type)));
    }
    ir::Expression value{ir::Intrinsic{std::string{definition.spelling}}, callee->result,
                         std::move(call.operands)};
    // A vendor's function may give an integer of another width or sign.
    if (call.type->is_scalar() && call.type->is_integer() &&
        !target_.language.has_standard_library) {
      value = ir::node(ir::Convert{}, call.type, std::move(value));
    }
    return ir::after(std::move(steps), std::move(value));
  }

  ir::Expression through_float(const Overload& wanted, std::vector<ir::Expression> operands) {
    const Overload wide = wanted.in_float(types_);
    const auto define = [&](ir::Function& helper) {
      std::vector<ir::Expression> arguments;
      ir::Block stores;
      for (std::size_t i = 0; i < wide.operands.size(); ++i) {
        ir::Expression given = ir::value_of(helper.parameters[i]);
        if (given.type == wide.operands[i] || !given.type->is_pointer()) {
          arguments.push_back(ir::convert(wide.operands[i], std::move(given)));
          continue;
        }
        ir::Variable* output = program_.add_temporary(helper, "output", wide.operands[i]->element);
        arguments.push_back(ir::address_of(types_, ir::place_of(output)));
        ir::Expression narrowed = ir::convert(given.type->element, ir::value_of(output));
        stores.push_back(
            ir::evaluate(ir::assign(ir::dereference(std::move(given)), std::move(narrowed))));
      }
      ir::Variable* result = program_.add_variable("result", wide.result);
      helper.body.push_back(
          ir::declare(result, ir::builtin(wide.name, wide.result, std::move(arguments))));
      helper.body.insert(helper.body.end(), stores.begin(), stores.end());
      helper.body.push_back(ir::return_value(ir::convert(wanted.result, ir::value_of(result))));
    };
    return ir::call(program_.helper(wanted.name, wanted.result, wanted.operands, define),
                    std::move(operands));
  }

  ir::Program& program_;
  ir::Types& types_;
  Library& library_;
  const Target& target_;
  const Options& options_;
};

/// The optimiser still needs to know what the call does.
void note_builtin(ir::Expression& linked, const std::string* name) {
  if (auto* call = linked.as<ir::Call>()) {
    call->builtin = name;
  } else if (auto* intrinsic = linked.as<ir::Intrinsic>()) {
    intrinsic->builtin = name;
  } else if (linked.is<ir::Convert>() || linked.is<ir::Sequence>()) {
    note_builtin(linked.operands.back(), name);
  }
}

}  // namespace

void link_builtins(ir::Program& program, ir::Function& function, Library& library,
                   const Target& target, const Options& options) {
  if (function.origin == ir::Origin::user)
    function.shadows_builtin |= library.has_any(function.name);
  Linker linker{program, library, target, options};
  ir::for_each_expression(function.body, [&](ir::Expression& expression) {
    if (!expression.is<ir::Builtin>()) return;
    function.synchronizes |= joins_others(expression);
    const std::string* name = program.kept_name(expression.as<ir::Builtin>()->name);
    expression.become(linker.linked(expression));
    note_builtin(expression, name);
  });
}

}  // namespace koine::compiler
