#include "compiler/analysis/builtin_facts.hpp"

#include <algorithm>
#include <array>

namespace koine::compiler {
namespace {

using Reach = BuiltinFacts::Reach;
using State = BuiltinFacts::State;
using Party = BuiltinFacts::Party;
using Ordering = BuiltinFacts::Ordering;
using Result = BuiltinFacts::Result;

struct Family {
  std::string_view prefix;
  BuiltinFacts facts;
};

constexpr BuiltinFacts c11_atomic(Reach reach, std::uint8_t first_order,
                                  Result result = Result::varying) {
  return {.reach = reach,
          .ordering = Ordering::by_operands,
          .first_order = first_order,
          .order_count = static_cast<std::uint8_t>(result == Result::success ? 2 : 1),
          .result = result,
          .is_atomic = true};
}

constexpr BuiltinFacts pipe(State state, Party party = Party::item) {
  const bool varies = state == State::written && party != Party::work_group;
  return {.state = state,
          .party = party,
          .result = varies ? Result::varying : Result::of_operands,
          .uses_pipe = true};
}

constexpr BuiltinFacts computes{};
constexpr BuiltinFacts exact{.is_exact = true};
constexpr BuiltinFacts gives_second_result{.reach = Reach::elements};
constexpr BuiltinFacts exchange{.party = Party::sub_group, .exchanges = true};
constexpr BuiltinFacts exchange_by_lane{
    .party = Party::sub_group, .exchanges = true, .takes_lanes = true};
constexpr BuiltinFacts changes_state{.state = State::written};

/// The first prefix that a name has is its family.
constexpr auto families = std::to_array<Family>({
    {"get_global_id", {.result = Result::varying}},
    {"get_global_linear_id", {.result = Result::varying}},
    {"get_local_id", {.result = Result::local_id}},
    {"get_local_linear_id", {.result = Result::local_id}},
    {"get_sub_group_id", {.party = Party::sub_group, .result = Result::varying}},
    {"get_sub_group_local_id", {.party = Party::sub_group, .result = Result::varying}},
    {"get_sub_group_", {.party = Party::sub_group}},
    {"get_num_sub_groups", {.party = Party::sub_group}},
    {"get_max_sub_group_size", {.party = Party::sub_group}},
    {"get_enqueued_num_sub_groups", {.party = Party::sub_group}},
    {"koine_lane_in_full_warp",
     {.party = Party::sub_group, .result = Result::varying, .needs_full_warp = true}},
    {sized_prefix, {.party = Party::work_group, .result = Result::varying}},

    {"barrier", {.party = Party::work_group, .ordering = Ordering::by_flags}},
    {"work_group_barrier", {.party = Party::work_group, .ordering = Ordering::by_operands}},
    {"work_group_scan", {.party = Party::work_group, .result = Result::varying}},
    {"work_group_", {.party = Party::work_group}},
    {"sub_group_barrier",
     {.party = Party::sub_group, .ordering = Ordering::by_operands, .exchanges = true}},
    {"sub_group_scan", {.party = Party::sub_group, .result = Result::varying, .exchanges = true}},
    {"sub_group_ballot_", {.party = Party::sub_group}},
    {"sub_group_inverse_ballot", {.party = Party::sub_group}},
    {"sub_group_broadcast_first", exchange},
    {"sub_group_broadcast", exchange_by_lane},
    {"sub_group_non_uniform_broadcast", exchange_by_lane},
    {"sub_group_shuffle", exchange_by_lane},
    {"sub_group_clustered_", exchange_by_lane},
    {"sub_group_", exchange},
    {"async_work_group_", {.reach = Reach::group_copy, .party = Party::work_group}},
    {"wait_group_events", {.party = Party::work_group}},

    {"mem_fence", changes_state},
    {"read_mem_fence", changes_state},
    {"write_mem_fence", changes_state},
    {"koine_compiler_barrier", changes_state},
    // It may read the hardware's ids, or involve its warp or its group.
    {ir::vendor_code_prefix,
     {.state = State::written, .party = Party::sub_group, .result = Result::varying}},
    {"atomic_work_item_fence", {.ordering = Ordering::by_operands, .order_count = 1}},
    {"atomic_init", {.reach = Reach::elements}},
    {"atomic_load", c11_atomic(Reach::elements_read, 1, Result::of_operands)},
    {"atomic_flag_", c11_atomic(Reach::elements, 1)},
    {"atomic_store", c11_atomic(Reach::elements, 2)},
    {"atomic_exchange", c11_atomic(Reach::elements, 2)},
    {"atomic_fetch_", c11_atomic(Reach::elements, 2)},
    {"atomic_compare_exchange", c11_atomic(Reach::elements, 3, Result::success)},
    {"atom", {.reach = Reach::elements, .result = Result::varying, .is_atomic = true}},

    {"vloada", {.reach = Reach::aligned_vector}},
    {"vstorea", {.reach = Reach::aligned_vector}},
    {"vload", {.reach = Reach::vector}},
    {"vstore", {.reach = Reach::vector}},
    {"koine_bytes_", {.reach = Reach::bytes}},
    {"fract", gives_second_result},
    {"frexp", gives_second_result},
    {"lgamma_r", gives_second_result},
    {"modf", gives_second_result},
    {"remquo", gives_second_result},
    {"sincos", gives_second_result},
    {"koine_overflows_", gives_second_result},
    {"to_", {.result = Result::same_pointer}},

    {"ceil", exact},
    {"clamp", exact},
    {"convert_", exact},
    {"copysign", exact},
    {"fabs", exact},
    {"floor", exact},
    {"fma", exact},
    {"fmin", exact},
    {"max", exact},
    {"min", exact},
    {"rint", exact},
    {"round", exact},
    {"select", exact},
    {"trunc", exact},

    {"read_image", {.state = State::read, .uses_image = true}},
    {"write_image", {.state = State::written, .uses_image = true}},
    {"printf", changes_state},
    {"koine_print", changes_state},
    {"koine_enqueue", changes_state},
    {"enqueue_marker", changes_state},
    {"create_user_event", changes_state},
    {"set_user_event_status", changes_state},
    {"retain_event", changes_state},
    {"release_event", changes_state},

    {"koine_get_pipe_", pipe(State::read)},
    {"koine_read_pipe", pipe(State::written)},
    {"koine_write_pipe", pipe(State::written)},
    {"koine_reserve_", pipe(State::written)},
    {"koine_sub_group_reserve_", pipe(State::written, Party::sub_group)},
    {"koine_work_group_reserve_", pipe(State::written, Party::work_group)},
});

}  // namespace

const BuiltinFacts& facts_of(std::string_view builtin) {
  const auto family = std::ranges::find_if(
      families, [&](const Family& known) { return builtin.starts_with(known.prefix); });
  return family != families.end() ? family->facts : computes;
}

const BuiltinFacts& facts_of(const ir::Expression& node) {
  const auto* call = node.as<ir::Builtin>();
  return call != nullptr ? facts_of(call->name) : computes;
}

bool joins_others(const ir::Expression& node) {
  if (const auto* call = node.as<ir::Call>()) return call->callee->synchronizes;
  return facts_of(node).party != Party::item;
}

}  // namespace koine::compiler
