#include "compiler/lower/tag_generic_pointers.hpp"

#include "compiler/ir/build.hpp"
#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

// A global address has equal top bits, which leaves these two patterns.
constexpr std::int64_t tag_position = 62;
constexpr std::int64_t local_tag = 1;
constexpr std::int64_t private_tag = 2;

std::optional<std::int64_t> tag_of(ir::Space space) {
  if (space == ir::Space::local) return local_tag;
  if (space == ir::Space::private_) return private_tag;
  return std::nullopt;
}

/// Address 0 can be real in local memory, so it is taken for null only where it might be.
bool is_surely_an_object(const ir::Expression& pointer) {
  if (pointer.is<ir::Convert>() || pointer.is<ir::Binary>()) return is_surely_an_object(pointer[0]);
  return pointer.is<ir::AddressOf>() || pointer.is<ir::Decay>();
}

class PointerTagging {
 public:
  PointerTagging(ir::Program& program, ir::Function& function)
      : program_{program},
        types_{program.types},
        function_{function},
        word_{types_.scalar(Scalar::u64)} {}

  std::optional<ir::Expression> lowered(ir::Expression& node) {
    const bool gives_generic = node.type->is_generic_pointer();
    const bool takes_generic = !node.operands.empty() && node[0].type->is_generic_pointer();
    if (node.is<ir::Convert>() && node.type->is_pointer() && node[0].type->is_pointer() &&
        gives_generic != takes_generic) {
      return as(node.type, gives_generic ? tagged(node.take(0))
                                         : untagged(node.type->pointee.space, node.take(0)));
    }
    if ((node.is<ir::AddressOf>() || node.is<ir::Decay>()) && gives_generic)
      return as(node.type, address(node[0]));
    if (!takes_generic) return std::nullopt;
    if (const auto* test = node.as<ir::PointsInto>())
      return ir::convert(node.type, points_into(test->space, node.take(0)));
    const auto* binary = node.as<ir::Binary>();
    if (binary == nullptr || ir::yields_truth(binary->op)) return std::nullopt;
    return gives_generic ? as(node.type, advanced(binary->op, node)) : distance(node);
  }

 private:
  static ir::Expression as(const ir::Type* type, ir::Expression word) {
    return ir::node(ir::Convert{}, type, std::move(word));
  }
  ir::Expression bits(ir::Expression value) {
    if (value.is<ir::Convert>() && value.type->is_generic_pointer() && value[0].type == word_)
      return value.take(0);
    return ir::convert(word_, std::move(value));
  }
  ir::Expression number(std::uint64_t value) { return ir::node(ir::Integer{value}, word_); }
  ir::Expression apply(ir::BinaryOp op, ir::Expression left, ir::Expression right) {
    return ir::arithmetic(types_, op, bits(std::move(left)), bits(std::move(right)));
  }

  ir::Expression tagged(ir::Expression pointer) {
    const std::optional<std::int64_t> tag = tag_of(pointer.type->pointee.space);
    if (!tag) return bits(std::move(pointer));
    ir::Expression mark = number(static_cast<std::uint64_t>(*tag) << tag_position);
    const bool may_be_null = !is_surely_an_object(pointer);
    // Intel's compiler overlooks that a local array's address escapes as an integer, and then keeps
    // its elements in registers. It does see a pointer being stored.
    ir::Variable* escaped = program_.add_temporary(function_, "escaped", pointer.type);
    escaped->qualifiers.is_volatile = tag == local_tag;
    ir::Expression value = apply(ir::BinaryOp::bit_or, ir::value_of(escaped), std::move(mark));
    if (may_be_null) value = ir::conditional(ir::value_of(escaped), std::move(value), number(0));
    return ir::after(ir::list(ir::assign(ir::place_of(escaped), std::move(pointer))),
                     std::move(value));
  }

  ir::Expression untagged(ir::Space space, ir::Expression pointer) {
    if (!tag_of(space)) return bits(std::move(pointer));
    return apply(ir::BinaryOp::bit_and, std::move(pointer),
                 number((std::uint64_t{1} << tag_position) - 1));
  }

  ir::Expression points_into(ir::Space space, ir::Expression pointer) {
    ir::Expression top = apply(ir::BinaryOp::shift_right, std::move(pointer), number(tag_position));
    if (const auto tag = tag_of(space)) {
      return ir::compare(types_, ir::BinaryOp::equal, std::move(top), ir::constant(word_, *tag));
    }
    return ir::compare(types_, ir::BinaryOp::greater,
                       apply(ir::BinaryOp::subtract, std::move(top), number(local_tag)),
                       number(private_tag - local_tag));
  }

  /// For `pointer + count`, `pointer - count` and `pointer[count]`.
  ir::Expression advanced(ir::BinaryOp op, ir::Expression& node) {
    ir::Expression step = number(node[0].type->element->size());
    return apply(op, node.take(0), apply(ir::BinaryOp::multiply, node.take(1), std::move(step)));
  }

  ir::Expression distance(ir::Expression& node) {
    const auto step = static_cast<std::int64_t>(node[0].type->element->size());
    ir::Expression bytes =
        ir::convert(node.type, apply(ir::BinaryOp::subtract, node.take(0), node.take(1)));
    return ir::arithmetic(types_, ir::BinaryOp::divide, std::move(bytes),
                          ir::constant(node.type, step));
  }

  ir::Expression address(ir::Expression& place) {
    if (place.is<ir::Index>()) return advanced(ir::BinaryOp::add, place);
    const auto* part = place.as<ir::Member>();
    if (part == nullptr) return bits(place.take(0));
    const std::uint64_t offset = place[0].type->record->fields[part->field].offset;
    return apply(ir::BinaryOp::add, address(place[0]), number(offset));
  }

  ir::Program& program_;
  ir::Types& types_;
  ir::Function& function_;
  const ir::Type* word_;
};

}  // namespace

void tag_generic_pointers(ir::Program& program, ir::Function& function) {
  ir::for_each_variable(function, [](ir::Variable*& variable) {
    if (variable->type->is_generic_pointer()) variable->is_restrict = false;
  });
  PointerTagging tagging{program, function};
  ir::for_each_expression(function.body, [&](ir::Expression& expression) {
    if (auto value = tagging.lowered(expression)) expression.become(std::move(*value));
  });
}

}  // namespace koine::compiler
