#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "compiler/ir/statement.hpp"
#include "compiler/ir/vendor_code.hpp"

namespace koine::compiler::ir {

/// Who wrote something. The user's names are kept before anyone else's.
enum class Origin : std::uint8_t { koine, user };

// What an ambient variable stands for. Every function may read one; `pass_ambient_variables` makes
// it a parameter, and each entry point gives it its value.

struct RangeQuery {
  enum class Kind : std::uint8_t {
    work_dim,
    global_id,
    global_size,
    global_offset,
    local_id,
    local_size,
    enqueued_local_size,
    group_id,
    num_groups,
  };

  Kind kind = Kind::work_dim;
  unsigned dimension = 0;
  bool is_narrow = false;  ///< Only its low 32 bits.

  auto operator<=>(const RangeQuery&) const = default;
};
/// The address of a `local` variable, decayed if that is an array.
struct LocalStorage {
  Variable* variable = nullptr;

  auto operator<=>(const LocalStorage&) const = default;
};
/// What Koine provides: the addresses of its memory, and the number of a launch.
enum class Provided : std::uint8_t {
  report_buffer,
  program_variables,
  item_scratch,
  group_scratch,
  enqueue_buffer,
  child_payload,
  ticket
};

using Ambient = std::variant<RangeQuery, LocalStorage, Provided>;

/// What a kernel's added parameter holds the bounds of.
struct BoundedArgument {
  std::uint32_t position = 0;
  std::uint32_t object = 0;  ///< An index into `module::Checks::objects`.
};

struct Variable {
  std::string name;
  const Type* type = nullptr;
  Qualifiers qualifiers;
  Origin origin = Origin::koine;
  Location where;
  std::uint64_t alignment = 0;  ///< 0 is the type's own.
  bool is_restrict = false;
  /// It outlives launches, and no statement declares it.
  bool is_static = false;
  std::optional<Expression> initializer;  ///< Of a static variable.
  std::optional<Ambient> ambient;
  /// Of a kernel's parameter: what its type alone does not tell the host.
  std::optional<Parameter> declared_as;
  const Type* packet = nullptr;  ///< Of a kernel's pipe.
  std::optional<BoundedArgument> bounds_of;

  /// Null unless it is an ambient variable for that.
  const RangeQuery* range_query() const {
    return ambient ? std::get_if<RangeQuery>(&*ambient) : nullptr;
  }
  bool answers(RangeQuery::Kind kind, unsigned dimension) const {
    const RangeQuery* query = range_query();
    return query != nullptr && query->kind == kind && query->dimension == dimension;
  }
  bool is_global_id(unsigned dimension) const {
    return answers(RangeQuery::Kind::global_id, dimension);
  }
  /// It differs by one between neighbours in a group.
  bool is_id(unsigned dimension) const {
    return is_global_id(dimension) || answers(RangeQuery::Kind::local_id, dimension);
  }
};

struct Function {
  enum class Role : std::uint8_t {
    helper,
    kernel,       ///< An ordinary function too: entry points call it, and so may others.
    child,        ///< A kernel that runs an enqueued block.
    entry_point,  ///< What the driver launches.
  };
  enum class Inlining : std::uint8_t { unspecified, always, never };

  std::string name;
  const Type* result = nullptr;
  std::vector<Variable*> parameters;
  std::vector<Variable*> temporaries;  ///< Declared before the body.
  Block body;
  std::string verbatim_body;  ///< In the target's language; it stands in for `body`.
  Role role = Role::helper;
  Origin origin = Origin::koine;
  Inlining inlining = Inlining::unspecified;
  Location where;
  std::optional<std::array<std::uint32_t, 3>> required_group_size;
  std::optional<std::uint32_t> required_sub_group_size;
  std::string attributes;  ///< Of a kernel, as is the next: see `Signature`.
  bool needs_uniform_groups = false;
  std::uint32_t payload_words = 0;  ///< Of a child.
  /// An entry point may be launched with smaller groups than `required_group_size`.
  bool allows_short_groups = false;
  /// It reaches a barrier or a collective, which all of a group must reach.
  bool synchronizes = false;
  /// Only a check that has failed calls it, so it counts neither as work nor as waiting.
  bool is_cold = false;
  /// A driver has a function of this name, and might call that instead.
  bool shadows_builtin = false;
  /// Its verbatim body is the user's assembly, or a call of a vendor's function. It may do
  /// anything.
  bool is_vendor_code = false;
};

/// The way back from a location to the user's text.
class SourceMap {
 public:
  virtual ~SourceMap() = default;

  /// With its file and line, which an expression's lacks.
  virtual Location resolved(Location where) = 0;
  /// Adds an error as the front end formats them, and gives its unit's diagnostics so far.
  virtual std::string error(Location where, const std::string& message) = 0;
  /// It obeys `-w` and `-Werror`.
  virtual void warn(Location where, const std::string& message) = 0;
  /// It is under an `#if` that would give another target other code.
  virtual bool has_alternative(Location where) = 0;
};

/// Owns everything that the trees point to.
class Program {
 public:
  Program() = default;
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  Types types;
  std::deque<Function> functions;
  std::deque<Record> records;
  std::vector<Function*> kernels;  ///< In source order, then the children by number.
  std::vector<Function*> entry_points;
  std::vector<std::uint32_t> samplers;  ///< As in `module::Module`.
  std::vector<VendorCode> vendor_code;
  std::vector<std::string> files;
  std::unique_ptr<SourceMap> source_map;  ///< Null for the library.

  Function& add_function(Function function) { return functions.emplace_back(std::move(function)); }
  Variable* add_variable(Variable variable) {
    return &variables_.emplace_back(std::move(variable));
  }
  Variable* add_variable(std::string name, const Type* type);
  Record* add_record(Record record) { return &records.emplace_back(std::move(record)); }

  Variable* add_parameter(Function& function, std::string name, const Type* type);
  Variable* add_temporary(Function& function, std::string name, const Type* type);
  /// The one variable that stands for `meaning`, made with this name and type if it is new.
  Variable* ambient(const Ambient& meaning, std::string name, const Type* type);
  /// The record of this name that kernels and the library have in common; empty if it is new.
  Record* shared_record(const std::string& name);
  /// The bytes of local memory whose size the launch gives: the only static `local` variable.
  Variable* dynamic_local_block();
  /// A copy of the name that lasts as long as the program.
  const std::string* kept_name(const std::string& name) { return &*names_.insert(name).first; }
  /// The one struct whose only field is this array.
  const Type* box_for(const Type* array);

  /// The function generated under this name for these types; `define` fills in its body once.
  Function* helper(const std::string& name, const Type* result,
                   const std::vector<const Type*>& parameter_types,
                   const std::function<void(Function&)>& define);

  /// Refuses the user's source at that place.
  [[noreturn]] void refuse(Location where, const std::string& message) const;

 private:
  std::deque<Variable> variables_;

  std::set<std::string> names_;
  std::map<Ambient, Variable*> ambients_;
  std::map<const Type*, Record*> boxes_;
  std::map<std::string, Record*> shared_records_;
  Variable* dynamic_local_block_ = nullptr;
  std::map<std::pair<std::string, std::vector<const Type*>>, Function*> helpers_;
};

/// Ends the build because an invariant of the compiler does not hold.
[[noreturn]] void report_bug(const std::string& what);

}  // namespace koine::compiler::ir
