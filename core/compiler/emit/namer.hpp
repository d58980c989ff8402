#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/emit/inventory.hpp"
#include "compiler/target.hpp"

namespace koine::compiler {

/// Issues every identifier. The user's names stay as they are unless the target reserves them or
/// they would hide something, and no name ever hides another.
class Namer {
 public:
  /// Names all that stands at file scope.
  Namer(const Inventory& inventory, const Target& target);

  const std::string& of(const ir::Function* function) const { return functions_.at(function); }
  const std::string& of(const ir::Record* record) const { return records_.at(record).name; }
  const std::string& of(const ir::Record* record, std::size_t field) const {
    return records_.at(record).fields[field];
  }
  /// In a dump, an ambient variable may not be a parameter yet.
  const std::string& of(const ir::Variable* variable) const {
    const auto found = variables_.find(variable);
    return found != variables_.end() ? found->second : variable->name;
  }
  const std::string& of_label(const std::string& label);

  /// Only where the user's variables stand need Koine's keep out of their way.
  void enter(const ir::Function& function) {
    yields_in_function_ = function.origin == ir::Origin::user;
  }
  /// Names a variable until the innermost `Scope` ends.
  const std::string& declare(const ir::Variable* variable);

  class Scope {
   public:
    explicit Scope(Namer& namer) : namer_{namer}, outer_count_{namer.scoped_.size()} {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Namer& namer_;
    std::size_t outer_count_;
  };

 private:
  /// A set of names in use, and for each stem how many of its numbered forms are.
  struct Taken {
    std::unordered_set<std::string> names;
    std::unordered_map<std::string, unsigned> numbered;
  };
  struct RecordNames {
    std::string name;
    std::vector<std::string> fields;
  };
  struct ScopedName {
    std::string name;
    std::string stem;
    unsigned numbered_before;
  };

  std::string legal(const std::string& name) const;
  std::string issue(const std::string& stem, Taken& taken, bool yields_to_user) const;
  std::string issue_global(const std::string& name, ir::Origin origin);

  const Inventory& inventory_;
  const Target& target_;
  bool yields_in_function_ = false;
  Taken visible_;
  Taken label_names_;
  std::vector<ScopedName> scoped_;
  std::unordered_map<const ir::Function*, std::string> functions_;
  std::unordered_map<const ir::Record*, RecordNames> records_;
  std::unordered_map<const ir::Variable*, std::string> variables_;
  std::unordered_map<std::string, std::string> labels_;
};

}  // namespace koine::compiler
