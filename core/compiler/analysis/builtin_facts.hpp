#pragma once

#include <cstdint>
#include <string_view>

#include "compiler/ir/program.hpp"

namespace koine::compiler {

/// With this before its name and the size as a last operand, a sub-group function works for any
/// size: see core/builtins/sized_sub_group.cl.
inline constexpr std::string_view sized_prefix = "koine_sized_";

/// What a built-in function does besides computing its result from its operands.
struct BuiltinFacts {
  /// What it reads and writes where its pointer operands point.
  enum class Reach : std::uint8_t {
    nothing,
    elements,        ///< One element through each; it writes unless the pointer is to `const`.
    elements_read,   ///< Likewise, but it never writes.
    vector,          ///< As `vloadn(offset, p)` or `vstoren(data, offset, p)`.
    aligned_vector,  ///< Likewise, with 3-vectors four elements apart.
    group_copy,      ///< As `async_work_group_copy(to, from, count, [stride,] event)`.
    bytes,           ///< As many as its last operand says, through each.
  };
  /// What it does to images, pipes, device queues and the report buffer.
  enum class State : std::uint8_t { untouched, read, written };
  /// The work-items that take part in a call, or that its answer describes.
  enum class Party : std::uint8_t { item, sub_group, work_group };
  /// How it orders accesses to memory.
  enum class Ordering : std::uint8_t {
    none,
    by_flags,     ///< Within the work-group, by fence flags as its first operand.
    by_operands,  ///< By a `memory_order` and a `memory_scope`, or C11's defaults for them.
  };
  enum class Result : std::uint8_t {
    of_operands,  ///< Work-items that give the same operands get the same result.
    varying,
    local_id,
    same_pointer,  ///< Its operand, or null.
    success,       ///< Kernels repeat the call until it is true.
  };

  Reach reach = Reach::nothing;
  State state = State::untouched;
  Party party = Party::item;
  Ordering ordering = Ordering::none;
  /// Where its `memory_order`s stand, if they are stated. A scope may follow them.
  std::uint8_t first_order = 1;
  std::uint8_t order_count = 0;
  Result result = Result::of_operands;
  bool is_atomic = false;
  bool exchanges = false;        ///< The lanes of a sub-group meet in it.
  bool takes_lanes = false;      ///< Its last operand is a lane's number, or a count of lanes.
  bool needs_full_warp = false;  ///< The device's own sub-group, with all its lanes.
  bool uses_pipe = false;
  bool uses_image = false;
  /// A floating-point result has one right value, whether a compiler or the device works it out.
  bool is_exact = false;

  bool gives_varying() const {
    return result != Result::of_operands && result != Result::same_pointer;
  }
};

const BuiltinFacts& facts_of(std::string_view builtin);
/// For anything but an `ir::Builtin`, those of a function that only computes.
const BuiltinFacts& facts_of(const ir::Expression& node);

/// It calls a built-in that involves other work-items, or a function that `synchronizes`.
bool joins_others(const ir::Expression& node);

}  // namespace koine::compiler
