#include "runtime/optimizer/facts.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "module/report.hpp"
#include "runtime/memory/image_state.hpp"
#include "runtime/program/program_state.hpp"

namespace koine::detail {
namespace {

using FactKind = module::Fact::Kind;

bool points_to_memory(const Binding::Bound& bound) {
  return bound.kind == ArgumentView::Kind::address ||
         (bound.allocation != nullptr && bound.allocation->memory() != nullptr);
}

/// Only an offset, where the driver deals in handles.
std::uint64_t start_of(const Binding::Bound& bound) {
  return bound.word + (bound.allocation != nullptr ? bound.allocation->memory()->address : 0);
}

bool may_overlap(const Binding::Bound& one, const Binding::Bound& other) {
  if (one.allocation != other.allocation || one.allocation == nullptr) {
    const auto is_pooled = [](const Binding::Bound& bound) {
      return bound.allocation != nullptr && !bound.allocation->is_borrowed();
    };
    const auto has_address = [](const Binding::Bound& bound) {
      return bound.allocation != nullptr ? bound.allocation->memory()->address != 0
                                         : bound.size != module::unknown_size;
    };
    if (is_pooled(one) && is_pooled(other)) return false;
    if (!has_address(one) || !has_address(other)) return true;
  }
  return start_of(one) < start_of(other) + other.size && start_of(other) < start_of(one) + one.size;
}

bool is_unshared(const Binding& binding, std::size_t index) {
  const Binding::Bound& bound = binding.arguments()[index];
  return std::ranges::none_of(binding.arguments(), [&](const Binding::Bound& other) {
    return &other != &bound && points_to_memory(other) && may_overlap(bound, other);
  });
}

std::uint64_t integer_argument(const CheckedLaunch& launch, std::size_t index) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, launch.binding().value(launch.binding().arguments()[index]),
              launch.kernel().signature().parameters[index].type.size);
  return bits;
}

std::uint64_t format_of(const CheckedLaunch& launch, std::size_t index) {
  auto& image = static_cast<ImageState&>(*launch.binding().arguments()[index].resource);
  const bool has_texture =
      !launch.kernel().signature().parameters[index].is_written && image.offer_point_texture();
  const module::ImageShape& shape = image.shape();
  const auto narrow = [](std::uint32_t value) { return static_cast<std::uint16_t>(value); };
  return std::bit_cast<std::uint64_t>(
      module::PixelFormat{narrow(shape.channel_order), narrow(shape.channel_type),
                          narrow(shape.pixel_size), narrow(has_texture ? 1 : 0)});
}

bool is_single_integer(const Type& type) {
  return type.kind == Type::Kind::number && type.lanes == 1 && type.scalar != Scalar::f16 &&
         type.scalar != Scalar::f32 && type.scalar != Scalar::f64;
}

bool holds(const module::Fact& fact, const CheckedLaunch& launch) {
  const auto buffer = [&]() -> const Binding::Bound& {
    return launch.binding().arguments()[fact.index];
  };
  switch (fact.kind) {
    case FactKind::least_items: return launch.shape().items() >= fact.value;
    case FactKind::global_size: return launch.shape().global[fact.index] == fact.value;
    case FactKind::local_size:
      return launch.shape().local[fact.index] == fact.value &&
             launch.shape().global[fact.index] % fact.value == 0;
    case FactKind::integer: return integer_argument(launch, fact.index) == fact.value;
    case FactKind::aligned:
      return points_to_memory(buffer()) && start_of(buffer()) % module::widest_access == 0;
    case FactKind::unshared:
      return points_to_memory(buffer()) && is_unshared(launch.binding(), fact.index);
    case FactKind::buffer_size:
      return buffer().allocation != nullptr && buffer().size == fact.value;
    case FactKind::image_format: return format_of(launch, fact.index) == fact.value;
  }
  return false;
}

}  // namespace

Facts facts_of(const CheckedLaunch& launch) {
  const Shape& shape = launch.shape();
  // What is fastest for a large range says little about a much smaller one.
  Facts facts{{FactKind::least_items, 0, shape.items() / 4}};
  for (std::uint32_t d = 0; d < shape.global.size(); ++d) {
    facts.push_back({FactKind::global_size, d, shape.global[d]});
    if (launch.kernel().description().observes_groups ||
        launch.kernel().signature().required_group_size)
      facts.push_back({FactKind::local_size, d, shape.local[d]});
  }
  const std::vector<Parameter>& parameters = launch.kernel().signature().parameters;
  for (std::uint32_t index = 0; index < parameters.size(); ++index) {
    const Parameter& parameter = parameters[index];
    const Binding::Bound& bound = launch.binding().arguments()[index];
    if (parameter.kind == Parameter::Kind::value) {
      if (is_single_integer(parameter.type))
        facts.push_back({FactKind::integer, index, integer_argument(launch, index)});
      continue;
    }
    if (parameter.kind == Parameter::Kind::image)
      facts.push_back({FactKind::image_format, index, format_of(launch, index)});
    facts.push_back({FactKind::aligned, index});
    if (parameter.is_const || parameter.kind == Parameter::Kind::constant_pointer) continue;
    facts.push_back({FactKind::unshared, index});
    if (is_single_integer(parameter.type) && bound.size <= module::largest_counters)
      facts.push_back({FactKind::buffer_size, index, bound.size});
  }
  keep_true_facts(facts, launch);
  return facts;
}

bool all_hold(std::span<const module::Fact> facts, const CheckedLaunch& launch) {
  return std::ranges::all_of(facts, [&](const module::Fact& fact) { return holds(fact, launch); });
}

void keep_true_facts(Facts& facts, const CheckedLaunch& launch) {
  std::erase_if(facts, [&](const module::Fact& fact) { return !holds(fact, launch); });
}

}  // namespace koine::detail
