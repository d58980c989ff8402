#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "module/kbin.hpp"
#include "runtime/backend/backend.hpp"
#include "runtime/program/batches.hpp"
#include "runtime/program/build.hpp"

namespace koine::detail {

class DeviceState;

/// A program's code units as its driver has them. Those of a module from a .kbin file are loaded at
/// once; the others are built when they are first needed. Any thread may call it.
class CodeTable {
 public:
  /// The module outlives it. `recipe` is set if the module's units have yet to be built.
  CodeTable(DeviceState& device, module::Module& module, std::optional<Recipe> recipe);

  /// Returns once the units are loaded. Only their own faults make it throw.
  void need(Batch units, BatchPlanner::Extent extent);
  bool has(std::uint32_t unit);
  /// Of a unit that it has.
  std::unique_ptr<backend::Function> function(std::uint32_t unit, const std::string& symbol);

  /// Builds what is left, and puts it all into the entry, with the driver's binaries if it has any.
  void save_into(kbin::Entry& entry);

 private:
  struct Loaded {
    Batch units;
    module::CodeUnit built;  ///< Kept for `save_into`, unless the program's origin has it.
    std::unique_ptr<backend::Code> code;
  };

  std::vector<Batch> earlier_batches_for(Batch& units) const;
  void build(const std::vector<Batch>& batches, const Batch& needed,
             std::unique_lock<std::mutex>& lock);
  void add(Batch units, module::CodeUnit built);
  std::unique_ptr<backend::Code> load(const module::CodeUnit& unit) const;
  void recall_batches();
  void remember_batches();

  DeviceState& device_;
  const module::Module& module_;
  std::optional<Recipe> recipe_;

  /// Builds hold it but for the time that the vendor's compiler takes.
  std::mutex building_;
  std::condition_variable build_ended_;
  std::set<std::uint32_t> under_way_;  ///< Units.
  BatchPlanner planner_;
  /// For each unit, the number of the batch that it was in during this run or an earlier one, or 0.
  /// The cache holds code by the batch, so only the same batch will find it.
  std::vector<std::uint32_t> batch_numbers_;
  std::vector<Loaded> loaded_;

  std::mutex reading_;
  std::vector<backend::Code*> codes_;  ///< By unit; null until it is loaded.
};

}  // namespace koine::detail
