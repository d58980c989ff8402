#include "compiler/lower/entry_builder.hpp"

#include "compiler/ir/build.hpp"
#include "compiler/lower/entry_arguments.hpp"
#include "compiler/lower/entry_range.hpp"
#include "support/formatted.hpp"

namespace koine::compiler {
namespace {

using Query = ir::RangeQuery::Kind;
using Source = module::Slot::Source;

std::string suffix_of(const module::Variant& entry, const ir::Function& kernel) {
  if (entry.items_per_thread != 1) return formatted("_by_{}", entry.items_per_thread);
  if (entry.requires_whole_range()) return "_whole";
  return kernel.role == ir::Function::Role::child ? "_regions" : "_region";
}

class EntryBuilder {
 public:
  EntryBuilder(ir::Program& program, const EntryWork& work, const Target& target,
               module::Variant& entry)
      : program_{program},
        types_{program.types},
        work_{work},
        target_{target},
        entry_{entry},
        function_{program.add_function({
            .name = work.kernel.name + suffix_of(entry, work.kernel),
            .result = types_.void_type(),
            .role = ir::Function::Role::entry_point,
            .required_group_size = work.kernel.required_group_size,
            .allows_short_groups = !entry.requires_whole_range(),
        })},
        slots_{program, function_, work.kernel, entry},
        arguments_{program, work.kernel, target, slots_},
        range_{program, function_, entry, target, slots_} {}

  ir::Function& build() {
    if (entry_.may_start_early) {
      function_.body.push_back(
          ir::evaluate(ir::builtin("koine_await_earlier_kernel", types_.void_type(), {})));
    }
    std::vector<ir::Expression> arguments;
    for (ir::Variable* parameter : work_.kernel.parameters) {
      const auto position = static_cast<std::uint32_t>(arguments.size());
      arguments.push_back(parameter->ambient ? ambient_value(*parameter)
                                             : arguments_.argument(*parameter, position));
    }
    for (unsigned d = 0; d < entry_.padded.size(); ++d) {
      if (entry_.padded.at(d) && !work_.drops_padding) drop_padding(d);
    }
    // The slot also tells the runtime that it may fold a group, so it is there even if unused.
    if (target_.has_hardware_threads && !slots_.is_whole()) range_.answer({Query::local_size, 1});
    if (slots_.is_child()) slots_.find_row(range_.hardware_group(), work_.kernel.payload_words);
    function_.body.push_back(work_.interleaved != nullptr
                                 ? several_items(arguments)
                                 : ir::evaluate(ir::call(&work_.kernel, std::move(arguments))));
    return function_;
  }

 private:
  ir::Expression ambient_value(const ir::Variable& ambient) {
    if (const ir::RangeQuery* query = ambient.range_query())
      return ir::convert(ambient.type, range_.answer(*query));
    if (const LocalLayout::Storage* storage = work_.locals.storage_for(&ambient))
      return local_memory(ambient.type, *storage);
    switch (std::get<ir::Provided>(*ambient.ambient)) {
      case ir::Provided::report_buffer: return arguments_.buffer(Source::report_buffer, ambient);
      case ir::Provided::program_variables:
        return arguments_.buffer(Source::program_variables, ambient);
      case ir::Provided::enqueue_buffer: return arguments_.buffer(Source::enqueue_buffer, ambient);
      case ir::Provided::ticket: return slots_.of_region({Source::ticket}, "ticket", Scalar::u32);
      case ir::Provided::child_payload: return slots_.payload(ambient);
      default: ir::report_bug("scratch has no storage");
    }
  }

  ir::Expression local_memory(const ir::Type* type, const LocalLayout::Storage& storage) {
    if (work_.locals.is_dynamic()) {
      return arguments_.in_dynamic_block(
          type, ir::node(ir::Integer{storage.offset}, types_.scalar(Scalar::u64)));
    }
    ir::Variable* variable = program_.add_variable(storage.variable);
    function_.body.push_back({ir::Declare{variable}});
    return variable->type->is_array() ? ir::decay(types_, ir::place_of(variable))
                                      : ir::address_of(types_, ir::place_of(variable));
  }

  /// Together if they all lie in the range; at its ragged end, one after another.
  ir::Statement several_items(const std::vector<ir::Expression>& arguments) {
    ir::Variable* id = range_.first_global_id(0);
    const auto id_of = [&](std::uint32_t item) {
      ir::Expression step = ir::convert(id->type, range_.answer({Query::local_size, 0}));
      if (item != 1) {
        step = ir::arithmetic(types_, ir::BinaryOp::multiply, std::move(step),
                              ir::constant(id->type, item));
      }
      return ir::arithmetic(types_, ir::BinaryOp::add, ir::value_of(id), std::move(step));
    };
    const auto is_in_range = [&](ir::Expression item) {
      return ir::compare(types_, ir::BinaryOp::less, std::move(item),
                         range_.answer({Query::global_size, 0}));
    };
    std::vector<ir::Expression> all = arguments;
    for (std::uint32_t item = 1; item < entry_.items_per_thread; ++item) {
      for (const ir::Variable* parameter : work_.kernel.parameters) {
        if (parameter->is_global_id(0)) all.push_back(ir::convert(parameter->type, id_of(item)));
      }
    }
    ir::Loop rest{.condition = is_in_range(ir::value_of(id)),
                  .step = ir::assign(ir::place_of(id), id_of(1)),
                  .body = {ir::evaluate(ir::call(&work_.kernel, arguments))},
                  .unroll = 1};
    return {ir::If{is_in_range(id_of(entry_.items_per_thread - 1)),
                   {ir::evaluate(ir::call(work_.interleaved, std::move(all)))},
                   {{std::move(rest)}}}};
  }

  void drop_padding(unsigned d) {
    ir::Expression id = ir::value_of(range_.first_global_id(d));
    function_.body.push_back({ir::If{ir::compare(types_, ir::BinaryOp::greater_equal, std::move(id),
                                                 range_.answer({Query::global_size, d})),
                                     {{ir::Return{}}}}});
  }

  ir::Program& program_;
  ir::Types& types_;
  const EntryWork& work_;
  const Target& target_;
  module::Variant& entry_;
  ir::Function& function_;
  EntrySlots slots_;
  EntryArguments arguments_;
  EntryRange range_;
};

}  // namespace

ir::Function& build_entry_point(ir::Program& program, const EntryWork& work, const Target& target,
                                module::Variant& entry) {
  return EntryBuilder{program, work, target, entry}.build();
}

}  // namespace koine::compiler
