#pragma once

#include <string>
#include <unordered_map>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// What code does besides computing values and setting its own function's variables.
struct Behaviour {
  bool reads = false;   ///< Through a pointer, or from an image.
  bool writes = false;  ///< Likewise.
  /// It updates memory by an atomic operation that orders nothing.
  bool is_atomic = false;
  /// It may pass something to other work-items, wait for them, or do what is not known.
  bool communicates = false;
  /// A compiler that knows the operands may round the result otherwise than the device would.
  bool rounds_freely = false;

  bool has_effect() const { return writes || communicates; }
  bool touches_memory() const { return reads || has_effect(); }
  Behaviour& operator|=(const Behaviour& other);
};

/// The behaviour of code whose built-ins have been linked.
class Behaviours {
 public:
  /// Of the node itself and all that it calls, without its operands'.
  Behaviour of(const ir::Expression& node);
  Behaviour within(const ir::Expression& root);
  Behaviour within(ir::Statement& statement);
  Behaviour within(ir::Block& block);

  /// Evaluating it changes nothing, not even a variable.
  bool is_pure(const ir::Expression& root);

 private:
  Behaviour of_function(ir::Function& function);

  std::unordered_map<const ir::Function*, Behaviour> functions_;
};

/// The built-in that the node calls, linked or not; null for anything else.
const std::string* builtin_called_by(const ir::Expression& node);

/// It calls `barrier` or `work_group_barrier`.
bool is_group_barrier(const ir::Expression& node);

/// It loads, stores or updates an object that a pointer leads to.
bool is_memory_access(const ir::Expression& node);

/// An object there may be a variable, which is also read and set by its name. That is no memory
/// access, so whatever reorders those must leave such an object alone.
bool may_have_name(ir::Space space);

/// What a statement evaluates only for its effect, without the conversions around it; else null.
ir::Expression* discarded_value(ir::Statement& statement);

}  // namespace koine::compiler
