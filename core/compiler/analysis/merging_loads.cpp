#include "compiler/analysis/merging_loads.hpp"

#include <algorithm>
#include <utility>

#include "compiler/ir/query.hpp"
#include "compiler/ir/walk.hpp"

namespace koine::compiler {
namespace {

void append(std::vector<const ir::Variable*>& to, std::span<const ir::Variable* const> more) {
  for (const ir::Variable* variable : more) {
    if (std::ranges::count(to, variable) == 0) to.push_back(variable);
  }
}

/// Loads from other address spaces do not merge with those from buffers.
bool may_be_buffer(const ir::Variable* variable) {
  return variable == nullptr ||
         (variable->type->is_pointer() && variable->type->pointee.space != ir::Space::local);
}

}  // namespace

class MergingLoads::Finder {
 public:
  Finder(ir::Function& function, const std::map<const ir::Function*, Summary>& summaries)
      : function_{function}, summaries_{summaries} {
    ir::for_each_expression(function.body, [&](ir::Expression& node) {
      if (node.is<ir::Assign>() || node.is<ir::Update>() || node.is<ir::AddressOf>() ||
          node.is<ir::Decay>())
        changing_.insert(ir::enclosing_variable(node[0]));
    });
    follow(function.body, nullptr);
  }

  Summary summary() {
    trace_parameters();
    Summary summary;
    for (const Sources& returned : results_) append(summary.result, in_parameters(returned));
    meetings_.insert(results_);
    for (const auto& [target, by_path] : assignments_) meetings_.insert(meeting_of(by_path));
    for (const Meeting& meeting : meetings_) {
      Meeting resolved;
      for (const Sources& sources : meeting) resolved.insert(in_parameters(sources));
      resolved.erase(Sources{});
      if (resolved.size() > 1) summary.meetings.insert(std::move(resolved));
    }
    for (const auto& [target, by_path] : stores_) {
      for (const ir::Variable* parameter : in_parameters({target.variable})) {
        for (const auto& [path, sources] : by_path)
          append(summary.stores[{parameter, target.loop}][path], in_parameters(sources));
      }
    }
    return summary;
  }

  static Meeting meeting_of(const std::map<Path, Sources>& by_path) {
    Meeting meeting;
    for (const auto& [path, sources] : by_path) meeting.insert(sources);
    return meeting;
  }

 private:
  void follow(ir::Statement& statement) {
    if (auto* declared = statement.as<ir::Declare>(); declared && declared->value)
      return declare(declared->variable, sources_of(*declared->value));
    if (auto* exit = statement.as<ir::Return>(); exit && exit->value)
      return void(results_.insert(sources_of(*exit->value)));
    const ir::Loop* outer =
        statement.is<ir::Loop>() ? std::exchange(loop_, statement.as<ir::Loop>()) : loop_;
    ir::for_each_child(
        statement, [&](ir::Expression& value) { sources_of(value); },
        [&](ir::Block& block) { follow(block, statement.is<ir::Block>() ? path_ : block.data()); });
    loop_ = outer;
  }

  void follow(ir::Block& block, Path path) {
    const Path outer = std::exchange(path_, path);
    for (ir::Statement& statement : block) {
      if (statement.is<ir::Case>() || statement.is<ir::Label>()) path_ = &statement;
      follow(statement);
    }
    path_ = outer;
  }

  void declare(const ir::Variable* variable, Sources sources) {
    constexpr std::size_t most_copied = 16;  // This keeps the time linear.
    if (changing_.contains(variable) || sources.size() > most_copied)
      return assign(variable, std::move(sources));
    constants_[variable] = std::move(sources);
  }

  void assign(const ir::Variable* variable, Sources sources) {
    for (const ir::Variable* source : sources) fed_by_[source].insert(variable);
    const bool accumulates = std::erase(sources, variable) != 0;
    append(assignments_[{variable, nullptr, accumulates}][path_], sources);
  }

  void store(const Sources& pointer, const Sources& value, const ir::Loop* loop, Path path) {
    for (const ir::Variable* variable : pointer) {
      if (variable != nullptr && !variable->type->holds_pointers()) {
        assign(variable, value);  // Its address was taken.
      } else {
        append(stores_[{variable, loop}][path], value);
      }
    }
  }

  Sources sources_of(const ir::Expression& node) {
    if (const auto* reference = node.as<ir::Reference>()) {
      const auto constant = constants_.find(reference->variable);
      return constant != constants_.end() ? constant->second : Sources{reference->variable};
    }
    std::vector<Sources> operands;
    operands.reserve(node.operands.size());
    for (const ir::Expression& operand : node.operands) operands.push_back(sources_of(operand));
    if (const auto* call = node.as<ir::Call>(); call && call->callee->verbatim_body.empty())
      return result_of(*call->callee, operands);
    if (node.is<ir::Assign>() || node.is<ir::Update>()) {
      Sources value = node.is<ir::Update>() ? operands[0] : Sources{};
      append(value, operands[1]);
      const ir::Variable* variable = ir::enclosing_variable(node[0]);
      variable != nullptr ? assign(variable, value) : store(operands[0], value, loop_, path_);
      return value;
    }
    if (node.is<ir::Conditional>()) {
      meetings_.insert({operands[1], operands[2]});
      operands[0].clear();
    }
    if (node.is<ir::Sequence>()) return operands.back();
    if (node.is<ir::Load>() && node.type->is_pointer() && !ir::enclosing_variable(node[0]))
      return {nullptr};
    if (node.is<ir::Index>() || (node.is<ir::Binary>() && node.type->is_pointer()))
      return operands[0];
    Sources all;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const bool may_store = (node.is<ir::Call>() || node.is<ir::Intrinsic>()) &&
                             node[i].type->is_pointer() && !node[i].type->pointee.is_const;
      if (may_store) store(operands[i], {}, loop_, path_);
      append(all, operands[i]);
    }
    return all;
  }

  Sources result_of(const ir::Function& callee, const std::vector<Sources>& arguments) {
    const auto given = [&](const Sources& parameters) {
      Sources sources;
      for (const ir::Variable* parameter : parameters) {
        const auto position = std::ranges::find(callee.parameters, parameter);
        append(sources, parameter != nullptr ? arguments.at(position - callee.parameters.begin())
                                             : Sources{nullptr});
      }
      return sources;
    };
    const Summary& summary = summaries_.at(&callee);
    for (const Meeting& meeting : summary.meetings) {
      Meeting here;
      for (const Sources& sources : meeting) here.insert(given(sources));
      meetings_.insert(std::move(here));
    }
    for (const auto& [target, by_path] : summary.stores) {
      for (const auto& [path, sources] : by_path) {
        store(given({target.variable}), given(sources),
              target.loop != nullptr ? target.loop : loop_, path != nullptr ? path : path_);
      }
    }
    return given(summary.result);
  }

  void trace_parameters() {
    Sources origins{nullptr};
    for (const ir::Variable* parameter : function_.parameters) {
      if (!parameter->ambient || parameter->type->is_pointer()) origins.push_back(parameter);
    }
    for (const ir::Variable* origin : origins) {
      for (Sources waiting{origin}; !waiting.empty();) {
        const ir::Variable* variable = waiting.back();
        waiting.pop_back();
        Sources& known = origins_[variable];
        if (!known.empty() && known.back() == origin) continue;
        known.push_back(origin);
        waiting.insert(waiting.end(), fed_by_[variable].begin(), fed_by_[variable].end());
      }
    }
  }

  Sources in_parameters(const Sources& sources) {
    Sources parameters;
    for (const ir::Variable* variable : sources) append(parameters, origins_[variable]);
    return parameters;
  }

  const ir::Function& function_;
  const std::map<const ir::Function*, Summary>& summaries_;
  std::set<const ir::Variable*> changing_;
  std::map<const ir::Variable*, Sources> constants_;
  std::map<const ir::Variable*, std::set<const ir::Variable*>> fed_by_;
  std::map<const ir::Variable*, Sources> origins_;
  Assignments assignments_;
  Assignments stores_;
  Meeting results_;
  std::set<Meeting> meetings_;
  const ir::Loop* loop_ = nullptr;
  Path path_ = nullptr;
};

void MergingLoads::add(ir::Function& function) {
  summaries_[&function] = Finder{function, summaries_}.summary();
}

std::set<const ir::Variable*> MergingLoads::hazards_of(const ir::Function& entry_point) const {
  const Summary& summary = summaries_.at(&entry_point);
  std::set<Meeting> meetings = summary.meetings;
  std::set<const ir::Variable*> written;
  for (const auto& [target, by_path] : summary.stores) {
    written.insert(target.variable);
    meetings.insert(Finder::meeting_of(by_path));
  }
  const auto may_change = [&](const ir::Variable* buffer) {
    return buffer == nullptr || written.contains(buffer) ||
           (!buffer->is_restrict && buffer->type->pointee.space != ir::Space::constant);
  };
  std::set<const ir::Variable*> hazards;
  for (const Meeting& meeting : meetings) {
    Meeting loads;
    Sources buffers;
    for (Sources sources : meeting) {
      std::erase_if(sources, std::not_fn(may_be_buffer));
      append(buffers, sources);
      if (!sources.empty()) loads.insert(std::move(sources));
    }
    if (loads.size() > 1 && std::ranges::any_of(buffers, may_change))
      hazards.insert(buffers.begin(), buffers.end());
  }
  return hazards;
}

}  // namespace koine::compiler
