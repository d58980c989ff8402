#include "compiler/optimize/plan_coarsening.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

// A GPU reaches its memory's speed once each thread has about this many bytes on their way.
constexpr std::uint64_t bytes_in_flight = 32;
constexpr std::uint64_t bytes_enough_alone = 16;
constexpr std::uint32_t most_items = 8;
// Past these for all of a thread's items, registers run short or arithmetic is the limit anyway.
constexpr double most_loads = 40;
constexpr double most_operations = 640;
constexpr std::uint64_t most_bytes_in_arrays = 512;
/// Twice the threads that the largest GPUs hold at once.
constexpr std::uint64_t threads_to_fill_a_device = 1U << 19;

bool is_in_memory(const ir::Expression& place) {
  return ir::enclosing_variable(place) == nullptr &&
         ir::qualifiers_of(place).space != ir::Space::private_;
}

bool reads_memory(const ir::Expression& value) {
  return ir::any_node(value, [](const ir::Expression& node) {
    return node.is<ir::Load>() && is_in_memory(node[0]);
  });
}

/// A volatile access, or something of the target's own that could be an atomic or a fence.
bool may_synchronize(const ir::Expression& node) {
  if (ir::is_access(node)) return ir::qualifiers_of(node[0]).is_volatile;
  const auto* call = node.as<ir::Call>();
  if (!node.is<ir::Intrinsic>() && (call == nullptr || call->callee->verbatim_body.empty()))
    return false;
  return node.type->is_void() ||
         std::ranges::any_of(node.operands, [](const ir::Expression& operand) {
           const ir::Qualifiers pointee = operand.type->pointee;
           return operand.type->is_pointer() && !pointee.is_const &&
                  pointee.space != ir::Space::private_;
         });
}

bool work_items_may_wait(ir::Function& kernel) {
  bool may_wait = false;
  for (ir::Function* function : ir::reachable_from({&kernel}, &ir::Function::is_cold)) {
    ir::for_each_expression(function->body,
                            [&](ir::Expression& node) { may_wait |= may_synchronize(node); });
    ir::for_each_statement(function->body, [&](ir::Statement& statement) {
      const auto* loop = statement.as<ir::Loop>();
      may_wait |= loop != nullptr && (!loop->condition || reads_memory(*loop->condition));
    });
  }
  return may_wait;
}

/// Each of a thread's work-items has its own copy of the private arrays.
std::uint64_t bytes_in_arrays(ir::Function& kernel) {
  std::uint64_t bytes = 0;
  for (ir::Function* function : ir::reachable_from({&kernel}, &ir::Function::is_cold)) {
    ir::for_each_variable(*function, [&](ir::Variable* variable) {
      const ir::Type* type = variable->type;
      if (variable->origin == ir::Origin::user && (type->is_array() || type->is_record()) &&
          !variable->declared_as)
        bytes += type->size();
    });
  }
  return bytes;
}

std::optional<double> known_value(const ir::Expression& value) {
  if (const auto* integer = value.as<ir::Integer>())
    return static_cast<double>(static_cast<std::int64_t>(integer->bits));
  const auto* unary = value.as<ir::Unary>();
  if (unary == nullptr || unary->op != ir::UnaryOp::negate) return std::nullopt;
  const std::optional<double> magnitude = known_value(value[0]);
  return magnitude ? std::optional{-*magnitude} : std::nullopt;
}

/// About how often `for (int i = a; i < b; ...)` runs; any other loop may be as long as it likes.
double trips_of(const ir::Loop& loop) {
  if (known_value(*loop.condition) == 0) return 1;  // A macro's `do ... while (0)`.
  const auto* counter = loop.start.empty() ? nullptr : loop.start[0].as<ir::Declare>();
  if (counter != nullptr && counter->value && loop.condition->is<ir::Binary>()) {
    const std::optional<double> first = known_value(*counter->value);
    const std::optional<double> bound = known_value((*loop.condition)[1]);
    const bool is_inclusive = loop.condition->as<ir::Binary>()->op == ir::BinaryOp::less_equal;
    if (first && bound) return std::max(std::abs(*bound - *first) + (is_inclusive ? 1 : 0), 1.0);
  }
  return std::numeric_limits<double>::infinity();
}

/// What `guard_divisions` made of one operator. Its guard is shared, or folded away.
bool is_guarded_division(const ir::Function& callee) {
  return callee.origin == ir::Origin::koine && callee.result->is_integer() &&
         (callee.name == "koine_divide" || callee.name == "koine_remainder");
}

/// What one work-item does, roughly, if it takes every branch.
class Workload {
 public:
  explicit Workload(double most) : most_counted_{most} {}

  double operations = 0;
  double loads = 0;

  void add(ir::Block& block, double times) {
    for (ir::Statement& statement : block) {
      const auto* loop = statement.as<ir::Loop>();
      const double inner = loop != nullptr ? times * trips_of(*loop) : times;
      ir::for_each_child(
          statement,
          [&](ir::Expression& root) {
            ir::for_each_expression(root, [&](ir::Expression& node) { add(node, inner); });
          },
          [&](ir::Block& nested) { add(nested, inner); });
    }
  }

  /// Neighbouring reads of one buffer, as in a stencil, mostly hit the cache and count once.
  std::uint64_t bytes() const {
    std::uint64_t loaded = 0;
    for (const auto& [buffer, size] : widest_loads_) loaded += size;
    return loaded != 0 ? loaded : widest_store_;
  }

 private:
  void add(ir::Expression& node, double times) {
    constexpr double native_function = 6;
    const double lanes = node.type->lanes();
    if (node.is<ir::Load>() && is_in_memory(node[0])) {
      loads += times;
      const ir::Expression& whole = ir::whole_object(node[0]);
      if (whole.is<ir::Index>() && ir::is_literal(whole[1]) &&
          ir::variable_of(whole[0]) != nullptr && ir::variable_of(whole[0])->declared_as) {
        return;  // The same for every work-item.
      }
      std::uint64_t& widest =
          widest_loads_[whole.operands.empty() ? nullptr : ir::variable_of(whole[0])];
      widest = std::max(widest, node.type->size());
    } else if ((node.is<ir::Assign>() || node.is<ir::Update>()) && is_in_memory(node[0])) {
      widest_store_ = std::max(widest_store_, node.type->size());
    } else if (node.is<ir::Binary>() || node.is<ir::Unary>() || node.is<ir::Conditional>()) {
      operations += times * lanes;
    } else if (node.is<ir::Intrinsic>()) {
      operations += times * lanes * native_function;
    } else if (const auto* call = node.as<ir::Call>();
               call != nullptr && !call->callee->is_cold && operations <= most_counted_) {
      operations += times;
      if (!is_guarded_division(*call->callee)) add(call->callee->body, times);
    }
  }

  double most_counted_;
  std::map<const ir::Variable*, std::uint64_t> widest_loads_;
  std::uint64_t widest_store_ = 0;
};

}  // namespace

Coarsening plan_coarsening(ir::Function& kernel, const Target& target, const Options& options) {
  const bool is_for_debugging = options.debug_info || !options.optimize;
  if (!options.items_per_thread && (!target.has_hardware_threads || is_for_debugging)) return {};
  if (options.checks_races || work_items_may_wait(kernel)) return {};
  if (options.items_per_thread) return {*options.items_per_thread};

  // Most of what bounds checks add is never run, or is the same for all of a thread's items.
  const double allowance = options.checks_bounds ? 8 : 1;
  Workload workload{allowance * most_operations};
  workload.add(kernel.body, 1);
  const std::uint64_t bytes = workload.bytes();
  if (bytes == 0 || bytes >= bytes_enough_alone) return {};
  const std::uint64_t arrays = bytes_in_arrays(kernel);
  std::uint32_t items = 1;
  while (items < most_items && arrays * 2 * items <= most_bytes_in_arrays &&
         items * bytes < bytes_in_flight &&
         2 * items * workload.loads <= std::min(allowance, 2.0) * most_loads &&
         2 * items * workload.operations <= allowance * most_operations) {
    items *= 2;
  }
  return {items, items * threads_to_fill_a_device};
}

}  // namespace koine::compiler
