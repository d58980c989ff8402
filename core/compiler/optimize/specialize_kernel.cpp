#include "compiler/optimize/specialize_kernel.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "compiler/analysis/constancy.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/lower/expand_updates.hpp"
#include "module/image.hpp"

namespace koine::compiler {
namespace {

std::optional<std::uint64_t> stated_value(const ir::Variable& parameter, std::uint32_t position,
                                          std::span<const module::Fact> facts) {
  using Kind = module::Fact::Kind;
  const auto stated = [&](Kind kind, std::uint32_t index) {
    const module::Fact* fact = find_fact(facts, kind, index);
    return fact != nullptr ? std::optional{fact->value} : std::nullopt;
  };
  if (!parameter.ambient) return stated(Kind::integer, position);
  const ir::RangeQuery* query = parameter.range_query();
  if (query == nullptr) return std::nullopt;
  const auto global = stated(Kind::global_size, query->dimension);
  const auto local = stated(Kind::local_size, query->dimension);
  switch (query->kind) {
    case ir::RangeQuery::Kind::global_size: return global;
    case ir::RangeQuery::Kind::local_size:
    case ir::RangeQuery::Kind::enqueued_local_size: return local;
    case ir::RangeQuery::Kind::num_groups:
      return global && local ? std::optional{*global / *local} : std::nullopt;
    default: return std::nullopt;
  }
}

/// The library converts pixels exactly, whether or not it knows their format.
void add_format(ir::Types& types, ir::Variable* image, module::PixelFormat format,
                ir::Block& into) {
  constexpr std::uint32_t shape_field = 1;
  const auto part_at = [&](std::size_t offset) {
    const std::array lane{static_cast<std::uint8_t>(offset / sizeof(std::uint32_t))};
    return ir::swizzle(types, ir::member(ir::place_of(image), shape_field), lane);
  };
  const auto set = [&](std::size_t offset, ir::Expression value) {
    into.push_back(ir::evaluate(ir::assign(part_at(offset), std::move(value))));
  };
  const ir::Type* word = types.scalar(Scalar::u32);
  set(offsetof(module::ImageShape, channel_order), ir::constant(word, format.channel_order));
  set(offsetof(module::ImageShape, channel_type), ir::constant(word, format.channel_type));
  set(offsetof(module::ImageShape, pixel_size), ir::constant(word, format.pixel_size));
  constexpr std::size_t texture = offsetof(module::ImageShape, point_texture);
  set(texture, format.has_point_texture == 0
                   ? ir::zero(word)
                   : ir::arithmetic(types, ir::BinaryOp::bit_or, ir::load(part_at(texture)),
                                    ir::constant(word, module::known_texture)));
}

/// Passes values through a zero that only the runtime knows of.
class ValueHider {
 public:
  ValueHider(ir::Program& program, ir::Function& kernel) : program_{program}, kernel_{kernel} {}

  void hide(ir::Expression& value) {
    ir::Types& types = program_.types;
    const ir::Type* type = value.type;
    const ir::Type* bits =
        type->is(Scalar::boolean)
            ? types.scalar(Scalar::u32)
            : types.with_lanes_of(type, ir::integer_scalar(type->lane_bits(), false));
    const auto cast = type->is_floating() ? ir::reinterpret : ir::convert;
    ir::Expression hidden =
        ir::arithmetic(types, ir::BinaryOp::bit_xor, cast(bits, std::move(value)),
                       ir::convert(bits, unknown_zero()));
    value = cast(type, std::move(hidden));
  }

 private:
  ir::Expression unknown_zero() {
    const ir::Type* word = program_.types.scalar(Scalar::u32);
    if (dimensions_ == nullptr) {
      dimensions_ = program_.add_parameter(kernel_, "work_dim", word);
      dimensions_->ambient = ir::RangeQuery{ir::RangeQuery::Kind::work_dim};
    }
    return ir::arithmetic(program_.types, ir::BinaryOp::shift_right, ir::value_of(dimensions_),
                          ir::constant(word, 2));
  }

  ir::Program& program_;
  ir::Function& kernel_;
  ir::Variable* dimensions_ = nullptr;
};

}  // namespace

const module::Fact* find_fact(std::span<const module::Fact> facts, module::Fact::Kind kind,
                              std::uint32_t index) {
  const auto found = std::ranges::find_if(
      facts, [&](const module::Fact& fact) { return fact.kind == kind && fact.index == index; });
  return found != facts.end() ? &*found : nullptr;
}

std::optional<Obstacle> specialize_kernel(ir::Program& program, ir::Function& kernel,
                                          std::span<const module::Fact> facts,
                                          Behaviours& behaviours) {
  VariableSet known;
  ir::Renaming renaming;
  ir::Block constants;
  for (std::uint32_t position = 0; position < kernel.parameters.size(); ++position) {
    ir::Variable* parameter = kernel.parameters[position];
    if (const auto* format = find_fact(facts, module::Fact::Kind::image_format, position))
      add_format(program.types, parameter, std::bit_cast<module::PixelFormat>(format->value),
                 constants);
    const auto value = stated_value(*parameter, position, facts);
    if (!value) continue;
    known.insert(parameter);
    ir::Variable* constant = program.add_variable(parameter->name, parameter->type);
    renaming[parameter] = constant;
    constants.push_back(
        ir::declare(constant, ir::constant(constant->type, static_cast<std::int64_t>(*value))));
  }

  expand_updates(program, kernel,
                 [&](const ir::Expression& update) { return behaviours.of(update).rounds_freely; });
  ValueHider hider{program, kernel};
  for (const auto& [value, constancy, where] : rounded_operands(kernel, known, behaviours)) {
    if (constancy == Constancy::counted) {
      return Obstacle{where,
                      "a division or a maths function takes only a loop's counter and constants, "
                      "so unrolling could round it differently"};
    }
    if (constancy != Constancy::known) continue;
    if (!value->type->is_number()) {
      return Obstacle{where,
                      "a function that divides or uses maths functions takes a struct or an array "
                      "made from ids or integer arguments"};
    }
    hider.hide(*value);
  }
  ir::rename(kernel.body, renaming);
  kernel.body.insert(kernel.body.begin(), constants.begin(), constants.end());
  return std::nullopt;
}

}  // namespace koine::compiler
