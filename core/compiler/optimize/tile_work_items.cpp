#include "compiler/optimize/tile_work_items.hpp"

#include "compiler/analysis/id_dependence.hpp"
#include "compiler/ir/build.hpp"
#include "compiler/optimize/straighten.hpp"

namespace koine::compiler {
namespace {

constexpr std::uint32_t largest_group = 1024;

/// For an id that is to be the first of so many, all in the range.
void keep_first_of(std::uint32_t count, SymbolFacts& id) {
  id.multiple = count;
  if (id.most) id.most = *id.most / count * count;
}

class Tiler {
 public:
  Tiler(ir::Program& program, ir::Function& function, Tile tile, Behaviours& behaviours)
      : program_{program},
        function_{function},
        tile_{tile},
        all_{tile.columns() > 1, tile.rows > 1},
        dependence_{function, all_, behaviours},
        items_(tile.items()) {}

  Tiling run(KnownValues& known) && {
    ir::Block body;
    const std::vector<ir::Variable*> parameters = function_.parameters;
    if (tile_.runs > 1 && tile_.spacing == 0) {
      run_distance_ =
          program_.add_parameter(function_, "run_distance", program_.types.scalar(Scalar::u32));
      known[run_distance_] = {tile_.width, std::int64_t{largest_group} * tile_.width};
    }
    for (ir::Variable* parameter : parameters) {
      if (parameter->is_global_id(0)) keep_first_of(tile_.width, known[parameter]);
      if (parameter->is_global_id(1) && tile_.spacing == 0)
        keep_first_of(tile_.rows, known[parameter]);
      copy_variable(parameter, [&](ir::Variable* copy, std::uint32_t item) {
        body.push_back(ir::declare(copy, first_value(parameter, item)));
      });
    }
    for (ir::Variable* temporary : std::vector{function_.temporaries}) {
      copy_variable(temporary, [&](ir::Variable* copy, std::uint32_t) {
        function_.temporaries.push_back(copy);
      });
    }
    ir::for_each_statement(function_.body, [&](ir::Statement& statement) {
      if (const auto* declared = statement.as<ir::Declare>())
        copy_variable(declared->variable, [](ir::Variable*, std::uint32_t) {});
    });
    add_tiled(function_.body, body);
    function_.body = std::move(body);
    return std::move(tiling_);
  }

 private:
  /// The first work-item that has the same value as this one, of something that varies so.
  std::uint32_t first_alike(std::uint32_t item, Axes axes) const {
    const std::uint32_t column = item % tile_.columns();
    return (axes.x ? column : 0) + (axes.y ? item - column : 0);
  }

  void copy_variable(ir::Variable* variable,
                     const std::function<void(ir::Variable*, std::uint32_t)>& on_copy) {
    variable->is_restrict = false;
    const Axes axes = dependence_.of(variable);
    for (std::uint32_t item = 1; item < items_.size(); ++item) {
      const std::uint32_t first = first_alike(item, axes);
      if (first == 0) continue;
      if (first == item) {
        ir::Variable* copy = items_[item][variable] = program_.add_variable(*variable);
        copy->ambient.reset();
        on_copy(copy, item);
      }
      items_[item][variable] = items_[first][variable];
    }
  }

  ir::Expression first_value(ir::Variable* parameter, std::uint32_t item) const {
    const ir::Type* type = parameter->type;
    ir::Expression value = ir::value_of(parameter);
    const auto add = [&](ir::Expression amount) {
      value =
          ir::arithmetic(program_.types, ir::BinaryOp::add, std::move(value), std::move(amount));
    };
    if (tile_.spacing != 0) {
      if (parameter->is_id(tile_.rows > 1 ? 1 : 0))
        add(ir::constant(type, std::int64_t{item} * tile_.spacing));
      return value;
    }
    const std::uint32_t column = item % tile_.columns();
    if (parameter->is_global_id(1)) add(ir::constant(type, item / tile_.columns()));
    if (!parameter->is_global_id(0)) return value;
    if (column >= tile_.width) {
      add(ir::arithmetic(program_.types, ir::BinaryOp::multiply,
                         ir::convert(type, ir::value_of(run_distance_)),
                         ir::constant(type, column / tile_.width)));
    }
    if (column % tile_.width != 0) add(ir::constant(type, column % tile_.width));
    return value;
  }

  void add_tiled(ir::Block& block, ir::Block& into) {
    for (ir::Statement& statement : block) {
      if (!dependence_.is_common(statement)) {
        add_copies(statement, into);
        continue;
      }
      ir::for_each_child(
          statement, [](ir::Expression&) {},
          [&](ir::Block& inner) {
            ir::Block tiled;
            add_tiled(inner, tiled);
            inner = std::move(tiled);
          });
      if (auto* loop = statement.as<ir::Loop>(); loop != nullptr && loop->step) {
        std::vector<ir::Expression> steps;
        add_step_copies(*loop->step, steps);
        ir::Expression last = std::move(steps.back());
        steps.pop_back();
        loop->step = ir::after(std::move(steps), std::move(last));
      }
      into.push_back(std::move(statement));
    }
  }

  void add_copies(ir::Statement& statement, ir::Block& into) {
    const Axes axes = dependence_.of(statement);
    tiling_.shares_loads |= axes != all_ && loaded_place(statement) != nullptr;
    for (std::uint32_t item = 0; item < items_.size(); ++item) {
      if (first_alike(item, axes) != item) continue;
      ir::Block copy{statement};
      ir::rename(copy, items_[item]);
      into.push_back(std::move(copy.front()));
      if (const ir::Expression* place = stored_place(into.back())) tiling_.owners[place] = item;
    }
  }

  void add_step_copies(ir::Expression& step, std::vector<ir::Expression>& into) const {
    if (step.is<ir::Sequence>()) {
      for (ir::Expression& part : step.operands) add_step_copies(part, into);
      return;
    }
    const Axes axes = dependence_.of(step);
    for (std::uint32_t item = 0; item < items_.size(); ++item) {
      if (first_alike(item, axes) == item) ir::rename(into.emplace_back(step), items_[item]);
    }
  }

  ir::Program& program_;
  ir::Function& function_;
  Tile tile_;
  Axes all_;
  IdDependence dependence_;
  std::vector<ir::Renaming> items_;
  ir::Variable* run_distance_ = nullptr;
  Tiling tiling_;
};

}  // namespace

Tiling tile_work_items(ir::Program& program, ir::Function& function, Tile tile, KnownValues& known,
                       Behaviours& behaviours) {
  return Tiler{program, function, tile, behaviours}.run(known);
}

}  // namespace koine::compiler
