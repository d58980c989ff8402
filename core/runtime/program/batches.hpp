#pragma once

// Which of a module's unbuilt units go through the vendor's compiler together. Each run of it has a
// fixed cost, so small units share one; large ones get one each, to run side by side.

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "module/module.hpp"

namespace koine::detail {

/// Indices into `Module::units`, in order.
using Batch = std::vector<std::uint32_t>;

/// The driver takes its text as it is.
bool is_built_by_driver(const module::Module& module);

/// The emitted text of these units, and of nothing that they do not reach.
std::string text_of(const module::Module& module, const Batch& batch);

/// All the units, divided the same way on every machine.
std::vector<Batch> batches_for_all(const module::Module& module);

/// The module with `code[i]`, built from `batches[i]`, as its units. They must cover all of it.
module::Module with_built_units(module::Module module, std::span<const Batch> batches,
                                std::vector<module::CodeUnit> code);

/// Plans the batches of a program that asks for its kernels one by one.
class BatchPlanner {
 public:
  BatchPlanner(const module::Module& module, unsigned processors);

  enum class Extent : bool {
    exact,
    /// With other kernels that may be asked for next. The first time, that is only what comes
    /// almost free; each time after, it is more, until all the processors are busy.
    with_others,
  };

  /// Batches for `needed`, none of which has been built.
  std::vector<Batch> plan(Batch needed, Extent extent);
  /// Its units will not be added to other batches.
  void note_tried(const Batch& batch);
  /// No unit is left that could be.
  bool has_tried_all() const;

 private:
  void add_others(Batch& units, std::uint64_t budget) const;

  const module::Module& module_;
  std::uint64_t least_batch_;
  unsigned most_batches_;
  std::vector<bool> is_worth_adding_;  ///< Unbuilt, and needed as soon as its kernel is.
  unsigned rounds_ = 0;
};

}  // namespace koine::detail
