#include "compiler/lower/entry_range.hpp"

#include <cstddef>

#include "compiler/ir/build.hpp"
#include "module/enqueue.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

using Query = ir::RangeQuery::Kind;
using Source = module::Slot::Source;
using Op = ir::BinaryOp;

}  // namespace

EntryRange::EntryRange(ir::Program& program, ir::Function& function, const module::Variant& entry,
                       const Target& target, EntrySlots& slots)
    : program_{program},
      types_{program.types},
      function_{function},
      entry_{entry},
      target_{target},
      slots_{slots} {}

ir::Expression EntryRange::answer(ir::RangeQuery query) {
  return slots_.is_whole() ? in_whole_range(query) : in_region(query);
}

ir::Expression EntryRange::in_region(ir::RangeQuery query) {
  const unsigned d = query.dimension;
  switch (query.kind) {
    case Query::work_dim: return slots_.of_region({Source::work_dim}, "work_dim", Scalar::u32);
    case Query::global_size: return from_slot(Source::global_size, d, "global_size", Scalar::u64);
    case Query::global_offset:
      return from_slot(Source::global_offset, d, "global_offset", Scalar::u64);
    case Query::num_groups: return from_slot(Source::group_count, d, "num_groups", Scalar::u64);
    case Query::enqueued_local_size:
      return from_slot(Source::enqueued_local_size, d, "enqueued_local_size", Scalar::u32);
    case Query::local_id: return thread(d);
    case Query::local_size: return threads(d);
    case Query::group_id: {
      ir::Expression first = from_slot(Source::first_group, d, "first_group", Scalar::u64);
      return apply(Op::add, std::move(first), group(d));
    }
    case Query::global_id: break;
  }
  ir::Expression offset = in_region({Query::global_offset, d});
  ir::Expression group_id = in_region({Query::group_id, d});
  ir::Expression start =
      apply(Op::multiply, std::move(group_id), in_region({Query::enqueued_local_size, d}));
  return apply(Op::add, apply(Op::add, std::move(offset), std::move(start)), thread(d));
}

ir::Expression EntryRange::in_whole_range(ir::RangeQuery query) {
  const unsigned d = query.dimension;
  switch (query.kind) {
    case Query::global_offset: return ir::zero(types_.scalar(Scalar::u64));
    case Query::num_groups: return groups(d);
    case Query::enqueued_local_size: return threads(d);
    case Query::group_id: return group(d);
    case Query::global_size:
      if (entry_.padded.at(d))
        return from_slot(Source::global_size_32, d, "global_size", Scalar::u32);
      return apply(Op::multiply, groups(d), threads(d));
    case Query::global_id:
      if (!target_.has_hardware_threads && !entry_.padded.at(d))
        return hardware("", "get_global_id", d);
      return ir::value_of(first_global_id(d));
    default: return in_region(query);
  }
}

ir::Variable* EntryRange::first_global_id(unsigned dimension) {
  ir::Variable*& id = global_ids_.at(dimension);
  if (id != nullptr) return id;
  id = program_.add_variable(formatted("global_id_{}", dimension), types_.scalar(Scalar::u32));
  ir::Expression first_group = group(dimension);
  if (dimension == 0 && entry_.items_per_thread != 1) {
    first_group = apply(Op::multiply, std::move(first_group),
                        ir::constant(id->type, entry_.items_per_thread));
  }
  ir::Expression start = apply(Op::multiply, std::move(first_group), threads(dimension));
  function_.body.push_back(
      ir::declare(id, ir::convert(id->type, apply(Op::add, std::move(start), thread(dimension)))));
  return id;
}

ir::Expression EntryRange::from_slot(Source source, unsigned dimension, std::string_view name,
                                     Scalar scalar) {
  return slots_.of_region({source, dimension}, formatted("{}_{}", name, dimension), scalar);
}

/// A GPU counts in 32 bits. A CPU's driver vectorises best what it knows as its own queries.
ir::Expression EntryRange::hardware(std::string_view counter, std::string_view query,
                                    unsigned dimension) {
  const ir::Type* word = types_.scalar(Scalar::u32);
  if (target_.has_hardware_threads) {
    return ir::builtin(formatted("koine_{}_{}", counter, "xyz"[dimension]), word, {});
  }
  return ir::native_call(query, types_.scalar(Scalar::u64),
                         ir::list(ir::constant(word, dimension)));
}

ir::Expression EntryRange::thread(unsigned dimension) {
  ir::Expression plain = hardware("thread", "get_local_id", dimension);
  if (dimension == 0 || !may_be_folded()) return plain;
  return unfolded(dimension == 1 ? Op::remainder : Op::divide, hardware("thread", "", 1),
                  std::move(plain));
}

ir::Expression EntryRange::threads(unsigned dimension) {
  ir::Expression plain = hardware("threads", "get_local_size", dimension);
  if (slots_.is_whole() && function_.required_group_size)
    return ir::constant(plain.type, function_.required_group_size->at(dimension));
  if (dimension == 0 || !may_be_folded()) return plain;
  return dimension == 1 ? rows()
                        : unfolded(Op::divide, hardware("threads", "", 1), std::move(plain));
}

ir::Expression EntryRange::hardware_group() {
  return ir::convert(types_.scalar(Scalar::u32), hardware("group", "get_group_id", 0));
}

ir::Expression EntryRange::group(unsigned dimension) {
  if (!slots_.is_child()) return hardware("group", "get_group_id", dimension);
  const std::array extents{offsetof(module::ChildRow, groups_x),
                           offsetof(module::ChildRow, groups_y)};
  ir::Expression id = apply(Op::subtract, hardware_group(),
                            slots_.row_word(offsetof(module::ChildRow, first_hardware_group)));
  for (unsigned d = 0; d <= dimension && d < extents.size(); ++d) {
    id = apply(d == dimension ? Op::remainder : Op::divide, std::move(id),
               slots_.row_word(extents.at(d)));
  }
  return id;
}

ir::Expression EntryRange::groups(unsigned dimension) {
  return hardware("groups", "get_num_groups", dimension);
}

bool EntryRange::may_be_folded() const {
  return target_.has_hardware_threads && !slots_.is_whole();
}

ir::Expression EntryRange::rows() {
  return slots_.of_region({Source::group_rows}, "group_rows", Scalar::u32);
}

/// `folded op rows` in a group whose layers the runtime has laid side by side, else `plain`.
ir::Expression EntryRange::unfolded(Op op, ir::Expression folded, ir::Expression plain) {
  return ir::conditional(ir::compare(types_, Op::equal, hardware("threads", "", 1), rows()),
                         std::move(plain), apply(op, std::move(folded), rows()));
}

ir::Expression EntryRange::apply(Op op, ir::Expression left, ir::Expression right) {
  right = ir::convert(left.type, std::move(right));
  return ir::arithmetic(types_, op, std::move(left), std::move(right));
}

}  // namespace koine::compiler
