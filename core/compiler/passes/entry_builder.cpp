#include "compiler/passes/entry_builder.hpp"

#include <algorithm>

#include "compiler/ir/build.hpp"
#include "module/enqueue.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

using Query = ir::RangeQuery::Kind;
using Source = module::Slot::Source;

constexpr std::size_t fixed_row_words = sizeof(module::ChildRow) / sizeof(std::uint64_t);

class EntryBuilder {
 public:
  EntryBuilder(ir::Program& program, const EntryWork& work, const Target& target,
               module::EntryPoint& entry)
      : program_{program},
        types_{program.types},
        kernel_{work.kernel},
        interleaved_{work.interleaved},
        locals_{work.locals},
        target_{target},
        entry_{entry},
        function_{program.add_function({
            .name = kernel_.name + suffix(),
            .result = types_.void_type(),
            .role = ir::Function::Role::entry_point,
            .required_group_size = kernel_.required_group_size,
            .allows_short_groups = !is_whole(),
        })} {}

  ir::Function& build() {
    if (entry_.may_start_early) {
      function_.body.push_back(
          ir::evaluate(ir::builtin("koine_await_earlier_kernel", types_.void_type(), {})));
    }
    if (is_child())
      row_ = program_.add_variable(
          "row", types_.pointer(types_.scalar(Scalar::u64), {ir::Space::global, true}));
    std::vector<ir::Expression> arguments;
    for (ir::Variable* parameter : kernel_.parameters) {
      const auto position = static_cast<std::uint32_t>(arguments.size());
      arguments.push_back(parameter->ambient ? ambient_value(parameter)
                                             : argument(*parameter, position));
    }
    for (unsigned d = 0; d < entry_.padded.size(); ++d) {
      if (entry_.padded.at(d)) drop_padding(d);
    }
    if (is_child()) find_row();
    function_.body.push_back(interleaved_ != nullptr
                                 ? several_items(arguments)
                                 : ir::evaluate(ir::call(&kernel_, std::move(arguments))));
    return function_;
  }

 private:
  bool is_whole() const { return entry_.covers == module::EntryPoint::Covers::whole_range; }
  bool is_child() const { return entry_.covers == module::EntryPoint::Covers::child_regions; }
  std::string suffix() const {
    if (interleaved_ != nullptr) return formatted("_by_{}", entry_.items_per_thread);
    return is_whole() ? "_whole" : is_child() ? "_regions" : "_region";
  }
  bool has_buffer_handles() const { return target_.language == Target::Language::opencl_c; }

  ir::Variable* slot(Source source, std::uint32_t index, const std::string& name,
                     const ir::Type* type) {
    ir::Variable*& parameter = slots_[{source, index}];
    if (parameter == nullptr) {
      parameter = program_.add_parameter(function_, name, type);
      entry_.slots.push_back({source, index});
    }
    return parameter;
  }

  /// Something that differs from region to region: a parameter, or a word of a child's row.
  ir::Expression region_slot(Source source, unsigned index, const std::string& name,
                             Scalar scalar) {
    if (!is_child()) return ir::value_of(slot(source, index, name, types_.scalar(scalar)));
    const auto known = std::ranges::find_if(entry_.row, [&](module::Slot word) {
      return word.source == source && word.index == index;
    });
    const auto position = static_cast<std::size_t>(known - entry_.row.begin());
    if (known == entry_.row.end()) entry_.row.push_back({source, index});
    return ir::convert(types_.scalar(scalar), row_word(fixed_row_words + position));
  }

  ir::Expression range_slot(Source source, unsigned dimension, std::string_view name,
                            Scalar scalar) {
    return region_slot(source, dimension, formatted("{}_{}", name, dimension), scalar);
  }

  // Children.

  ir::Expression word_count(std::size_t count) {
    return ir::node(ir::Integer{count}, types_.scalar(Scalar::u32));
  }
  ir::Expression row_word(std::size_t position) {
    return ir::load(ir::index(ir::value_of(row_), word_count(position)));
  }
  ir::Expression hardware_group() {
    return ir::convert(types_.scalar(Scalar::u32), hardware("group", "get_group_id", 0));
  }

  /// The length of a row is known only once everything has been asked of it.
  void find_row() {
    const std::size_t payload_start = fixed_row_words + entry_.row.size();
    ir::Expression table = ir::value_of(slot(Source::child_table, 0, "table", row_->type));
    function_.body.push_back(ir::declare(
        row_,
        ir::builtin("koine_child_row", row_->type,
                    ir::list(std::move(table), word_count(payload_start + kernel_.payload_words),
                             hardware_group()))));
    function_.body.push_back(ir::declare(
        payload_,
        ir::arithmetic(types_, ir::BinaryOp::add, ir::value_of(row_), word_count(payload_start))));
  }

  ir::Expression group_in_row(unsigned dimension) {
    const auto word = [&](std::size_t offset) {
      return ir::convert(types_.scalar(Scalar::u32), row_word(offset / sizeof(std::uint64_t)));
    };
    const std::array extents{offsetof(module::ChildRow, groups_x),
                             offsetof(module::ChildRow, groups_y)};
    ir::Expression id = ir::arithmetic(types_, ir::BinaryOp::subtract, hardware_group(),
                                       word(offsetof(module::ChildRow, first_hardware_group)));
    for (unsigned d = 0; d <= dimension && d < extents.size(); ++d) {
      id = ir::arithmetic(types_, d == dimension ? ir::BinaryOp::remainder : ir::BinaryOp::divide,
                          std::move(id), word(extents.at(d)));
    }
    return id;
  }

  // The user's arguments.

  ir::Expression argument(const ir::Variable& declared, std::uint32_t position) {
    const ir::Type* type = declared.type;
    if (declared.bounds_of) return bounds(declared);
    if (declared.declared_as && declared.declared_as->kind == Parameter::Kind::image)
      return image(declared, position);
    const bool is_local = type->is_pointer() && type->pointee.space == ir::Space::local;
    if (is_local && target_.static_local_limit) {
      return in_dynamic_block(
          type, ir::value_of(slot(Source::local_offset, position, declared.name + "_offset",
                                  types_.scalar(Scalar::u32))));
    }
    // NVIDIA's OpenCL aligns local memory only for the type pointed to, and kernels cast it.
    const bool is_widened =
        is_local && target_.has_hardware_threads && type->element->alignment() < 16;
    const ir::Type* passed =
        is_widened ? types_.pointer(types_.number(Scalar::u64, 2), type->pointee) : passed_as(type);
    ir::Variable* parameter = slot(Source::argument, position, declared.name, passed);
    parameter->origin = ir::Origin::user;
    ir::Expression value = ir::value_of(parameter);
    if (!type->is_pointer()) return ir::reinterpret(type, std::move(value));

    // Nothing can write what a `constant` pointer sees.
    parameter->is_restrict = declared.is_restrict || type->pointee.space == ir::Space::constant;
    if (is_local || is_whole() || !has_buffer_handles()) return ir::convert(type, std::move(value));
    return bytes_after(type, std::move(value),
                       ir::value_of(slot(Source::slice_offset, position, declared.name + "_offset",
                                         types_.scalar(Scalar::u64))));
  }

  ir::Expression bounds(const ir::Variable& declared) {
    const ir::Type* word = types_.scalar(Scalar::u64);
    ir::Variable* size =
        slot(Source::argument_size, declared.bounds_of->position, declared.name, word);
    return ir::node(ir::Aggregate{}, declared.type, ir::zero(word), ir::value_of(size),
                    word_count(declared.bounds_of->object));
  }

  ir::Expression image(const ir::Variable& declared, std::uint32_t position) {
    const std::vector<ir::Field>& parts = declared.type->record->fields;
    ir::Expression pixels = argument({.name = declared.name, .type = parts[0].type}, position);
    ir::Variable* shape =
        slot(Source::image_shape, position, declared.name + "_shape", parts[1].type);
    ir::Variable* textures =
        slot(Source::image_textures, position, declared.name + "_textures", parts[2].type);
    return ir::node(ir::Aggregate{}, declared.type, std::move(pixels), ir::value_of(shape),
                    ir::value_of(textures));
  }

  /// OpenCL 1.2 has no parameters that are, or point to, stored pointers.
  const ir::Type* passed_as(const ir::Type* type) {
    if (!has_buffer_handles()) return type;
    if (type->is_pointer()) {
      return type->element->holds_pointers() ? types_.pointer(types_.void_type(), type->pointee)
                                             : type;
    }
    if (!type->holds_pointers()) return type;
    return program_.box_for(types_.array(types_.scalar(Scalar::u8), type->size()));
  }

  ir::Expression bytes_after(const ir::Type* type, ir::Expression pointer, ir::Expression bytes) {
    pointer =
        ir::convert(types_.pointer(types_.scalar(Scalar::u8), type->pointee), std::move(pointer));
    return ir::convert(
        type, ir::arithmetic(types_, ir::BinaryOp::add, std::move(pointer), std::move(bytes)));
  }

  // Memory.

  ir::Expression in_dynamic_block(const ir::Type* type, ir::Expression offset) {
    return bytes_after(type, ir::decay(types_, ir::place_of(program_.dynamic_local_block())),
                       std::move(offset));
  }

  ir::Expression ambient_value(const ir::Variable* ambient) {
    if (const ir::RangeQuery* query = ambient->range_query()) {
      return ir::convert(ambient->type, is_whole() ? in_whole_range(*query) : in_region(*query));
    }
    if (const LocalLayout::Storage* storage = locals_.storage_for(ambient)) {
      if (locals_.is_dynamic()) {
        return in_dynamic_block(ambient->type,
                                ir::node(ir::Integer{storage->offset}, types_.scalar(Scalar::u64)));
      }
      ir::Variable* variable = program_.add_variable(storage->variable);
      function_.body.push_back({ir::Declare{variable}});
      return variable->type->is_array() ? ir::decay(types_, ir::place_of(variable))
                                        : ir::address_of(types_, ir::place_of(variable));
    }
    return provided(std::get<ir::Provided>(*ambient->ambient), *ambient);
  }

  ir::Expression provided(ir::Provided what, const ir::Variable& ambient) {
    const auto buffer = [&](Source source) {
      return ir::convert(ambient.type,
                         ir::value_of(slot(source, 0, ambient.name, passed_as(ambient.type))));
    };
    switch (what) {
      case ir::Provided::report_buffer: return buffer(Source::report_buffer);
      case ir::Provided::program_variables: return buffer(Source::program_variables);
      case ir::Provided::enqueue_buffer: return buffer(Source::enqueue_buffer);
      case ir::Provided::ticket: return region_slot(Source::ticket, 0, "ticket", Scalar::u32);
      case ir::Provided::child_payload:
        return ir::value_of(payload_ = program_.add_variable(ambient.name, ambient.type));
      default: ir::report_bug("scratch has no storage");
    }
  }

  // The range.

  /// A GPU counts in 32 bits. A CPU's driver vectorises best what it knows as its own queries.
  ir::Expression hardware(std::string_view counter, std::string_view query, unsigned dimension) {
    const ir::Type* word = types_.scalar(Scalar::u32);
    if (target_.has_hardware_threads) {
      return ir::builtin(formatted("koine_{}_{}", counter, "xyz"[dimension]), word, {});
    }
    return ir::native_call(query, types_.scalar(Scalar::u64),
                           ir::list(ir::constant(word, dimension)));
  }
  ir::Expression thread(unsigned d) { return hardware("thread", "get_local_id", d); }
  ir::Expression group(unsigned d) {
    return is_child() ? group_in_row(d) : hardware("group", "get_group_id", d);
  }
  ir::Expression groups(unsigned d) { return hardware("groups", "get_num_groups", d); }
  ir::Expression threads(unsigned d) {
    ir::Expression actual = hardware("threads", "get_local_size", d);
    if (!is_whole() || !kernel_.required_group_size) return actual;
    return ir::constant(actual.type, kernel_.required_group_size->at(d));
  }

  ir::Expression plus(ir::Expression left, ir::Expression right) {
    right = ir::convert(left.type, std::move(right));
    return ir::arithmetic(types_, ir::BinaryOp::add, std::move(left), std::move(right));
  }
  ir::Expression times(ir::Expression left, ir::Expression right) {
    right = ir::convert(left.type, std::move(right));
    return ir::arithmetic(types_, ir::BinaryOp::multiply, std::move(left), std::move(right));
  }

  ir::Expression in_region(ir::RangeQuery query) {
    const unsigned d = query.dimension;
    switch (query.kind) {
      case Query::work_dim: return region_slot(Source::work_dim, 0, "work_dim", Scalar::u32);
      case Query::global_size:
        return range_slot(Source::global_size, d, "global_size", Scalar::u64);
      case Query::global_offset:
        return range_slot(Source::global_offset, d, "global_offset", Scalar::u64);
      case Query::num_groups: return range_slot(Source::group_count, d, "num_groups", Scalar::u64);
      case Query::enqueued_local_size:
        return range_slot(Source::enqueued_local_size, d, "enqueued_local_size", Scalar::u32);
      case Query::local_id: return thread(d);
      case Query::local_size: return threads(d);
      case Query::group_id:
        return plus(range_slot(Source::first_group, d, "first_group", Scalar::u64), group(d));
      case Query::global_id: break;
    }
    ir::Expression offset = in_region({Query::global_offset, d});
    ir::Expression group_id = in_region({Query::group_id, d});
    ir::Expression start = times(std::move(group_id), in_region({Query::enqueued_local_size, d}));
    return plus(plus(std::move(offset), std::move(start)), thread(d));
  }

  ir::Expression in_whole_range(ir::RangeQuery query) {
    const unsigned d = query.dimension;
    switch (query.kind) {
      case Query::global_offset: return ir::zero(types_.scalar(Scalar::u64));
      case Query::num_groups: return groups(d);
      case Query::enqueued_local_size: return threads(d);
      case Query::group_id: return group(d);
      case Query::global_size:
        if (entry_.padded.at(d))
          return range_slot(Source::global_size_32, d, "global_size", Scalar::u32);
        return times(groups(d), threads(d));
      case Query::global_id: return whole_range_id(d);
      default: return in_region(query);
    }
  }

  /// Of the thread's first work-item. Its others have the same local id in the following groups.
  ir::Expression whole_range_id(unsigned d) {
    const std::uint32_t items = d == 0 ? entry_.items_per_thread : 1;
    if (!target_.has_hardware_threads && !entry_.padded.at(d))
      return hardware("", "get_global_id", d);
    ir::Variable*& id = global_ids_.at(d);
    if (id == nullptr) {
      id = program_.add_variable(formatted("global_id_{}", d), types_.scalar(Scalar::u32));
      ir::Expression first_group = items == 1 ? group(d) : times(group(d), word_count(items));
      function_.body.push_back(ir::declare(
          id, ir::convert(id->type, plus(times(std::move(first_group), threads(d)), thread(d)))));
    }
    return ir::value_of(id);
  }

  /// Together if they all lie in the range; at its ragged end, one after another.
  ir::Statement several_items(const std::vector<ir::Expression>& arguments) {
    ir::Variable* id = global_ids_[0];
    const auto id_of = [&](std::uint32_t item) {
      return plus(ir::value_of(id), times(threads(0), word_count(item)));
    };
    const auto is_in_range = [&](ir::Expression item) {
      return ir::compare(types_, ir::BinaryOp::less, std::move(item),
                         in_whole_range({Query::global_size, 0}));
    };
    std::vector<ir::Expression> all = arguments;
    for (std::uint32_t item = 1; item < entry_.items_per_thread; ++item) {
      for (const ir::Variable* parameter : kernel_.parameters) {
        if (parameter->is_global_id(0)) all.push_back(ir::convert(parameter->type, id_of(item)));
      }
    }
    ir::Loop rest{.condition = is_in_range(ir::value_of(id)),
                  .step = ir::assign(ir::place_of(id), plus(ir::value_of(id), threads(0))),
                  .body = {ir::evaluate(ir::call(&kernel_, arguments))},
                  .unroll = 1};
    return {ir::If{is_in_range(id_of(entry_.items_per_thread - 1)),
                   {ir::evaluate(ir::call(interleaved_, std::move(all)))},
                   {{std::move(rest)}}}};
  }

  void drop_padding(unsigned d) {
    ir::Expression id = whole_range_id(d);
    function_.body.push_back({ir::If{ir::compare(types_, ir::BinaryOp::greater_equal, std::move(id),
                                                 in_whole_range({Query::global_size, d})),
                                     {{ir::Return{}}}}});
  }

  ir::Program& program_;
  ir::Types& types_;
  ir::Function& kernel_;
  ir::Function* interleaved_;
  const LocalLayout& locals_;
  const Target& target_;
  module::EntryPoint& entry_;
  ir::Function& function_;
  std::map<std::pair<Source, std::uint32_t>, ir::Variable*> slots_;
  std::array<ir::Variable*, 3> global_ids_{};
  ir::Variable* row_ = nullptr;
  ir::Variable* payload_ = nullptr;
};

}  // namespace

ir::Function& build_entry_point(ir::Program& program, const EntryWork& work, const Target& target,
                                module::EntryPoint& entry) {
  return EntryBuilder{program, work, target, entry}.build();
}

}  // namespace koine::compiler
