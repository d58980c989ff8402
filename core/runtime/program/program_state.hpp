#pragma once

#include <atomic>
#include <functional>
#include <koine/program.hpp>
#include <map>
#include <memory>
#include <mutex>

#include "module/module.hpp"
#include "runtime/backend/backend.hpp"
#include "runtime/program/code_table.hpp"
#include "runtime/program/launch_limits.hpp"
#include "runtime/program/origin.hpp"
#include "runtime/program/request.hpp"

namespace koine::detail {

/// A variant and its function. One that only large ranges run is built when the first comes.
class LoadedEntry {
 public:
  explicit LoadedEntry(const module::Variant& described) : variant{described} {}
  LoadedEntry(const module::Variant& described, std::unique_ptr<backend::Function> loaded)
      : variant{described}, owner_{std::move(loaded)}, function_{owner_.get()} {}

  /// Null until it is loaded, and for good if that has failed.
  backend::Function* function() const { return function_.load(std::memory_order_acquire); }

  const module::Variant& variant;

 private:
  friend class KernelState;

  std::unique_ptr<backend::Function> owner_;
  std::atomic<backend::Function*> function_ = nullptr;
  std::atomic<std::uint64_t> built_from_ = UINT64_MAX;  ///< Work-items that call for its build.
  std::once_flag build_;
};

/// What the optimiser, which is a higher layer, has learnt and built for a kernel.
class KernelHistory {
 public:
  class Slot {
   public:
    /// So many launches of up to that size need not be shown to the optimiser. Threads that race
    /// may make it a few more.
    void skip(std::uint64_t launches, std::uint64_t most_items) {
      most_items_skipped_ = most_items;
      launches_to_skip_ = launches;
      is_settled = true;
    }
    bool skips(std::uint64_t items) {
      const std::uint64_t left = launches_to_skip_.load(std::memory_order_relaxed);
      if (left == 0 || items > most_items_skipped_.load(std::memory_order_relaxed)) return false;
      launches_to_skip_.store(left - 1, std::memory_order_relaxed);
      return true;
    }

    std::once_flag made;
    std::unique_ptr<KernelHistory> history;
    std::atomic<bool> is_settled = true;  ///< See `Kernel::is_settled`.

   private:
    std::atomic<std::uint64_t> launches_to_skip_ = 0;
    std::atomic<std::uint64_t> most_items_skipped_ = 0;
  };

  KernelHistory() = default;
  KernelHistory(const KernelHistory&) = delete;
  virtual ~KernelHistory() = default;
};

/// It belongs to its program, and handles to it keep that alive.
class KernelState {
 public:
  using Entry = LoadedEntry;

  /// `code` has the units of the variants that any range may run.
  KernelState(const ProgramState& program, CodeTable& code, const module::Kernel& description);

  /// Builds the variants that a range of this size may run, if it is the first such.
  void prepare_for(std::uint64_t items) const {
    for (Entry& entry : entries_) {
      if (items >= entry.built_from_.load(std::memory_order_relaxed)) build_late(entry);
    }
  }

  /// From 1, and never reused, as an address may be.
  std::uint64_t serial() const { return serial_; }
  const ProgramState& program() const { return program_; }
  const module::Kernel& description() const { return description_; }
  const Signature& signature() const { return description_.signature; }
  std::span<const Entry> entries() const { return entries_; }
  const KernelInfo& info() const { return info_; }
  const LaunchLimits& limits() const { return limits_; }

  /// Null unless the optimiser takes it on.
  KernelHistory::Slot* history() const { return history_.get(); }

  /// It prints or has checks, or a block that it may enqueue does.
  bool reports() const { return reports_; }
  bool enqueues() const { return enqueues_; }
  bool takes_pipes() const { return takes_pipes_; }
  bool takes_images() const { return takes_images_; }
  /// It has `module::Slot::Source::argument_details`.
  bool takes_details() const { return takes_details_; }
  /// Why it cannot be in a graph, such as "takes a pipe"; null if it can.
  const char* need_of_host() const;
  /// Its program's variables, or arguments other than plain numbers, have room for an address.
  bool may_be_given_addresses() const { return may_be_given_addresses_; }

 private:
  void load(Entry& entry) const;
  void build_late(Entry& entry) const;

  static inline std::atomic<std::uint64_t> last_serial = 0;

  std::uint64_t serial_ = ++last_serial;
  const ProgramState& program_;
  CodeTable& code_;
  const module::Kernel& description_;
  mutable std::vector<Entry> entries_;
  KernelInfo info_;
  LaunchLimits limits_;
  bool enqueues_;
  bool reports_;
  bool takes_pipes_;
  bool takes_images_;
  bool takes_details_;
  bool may_be_given_addresses_;
  std::unique_ptr<KernelHistory::Slot> history_;
};

/// What the optimiser needs to have a program's kernels translated again.
struct Rewritable {
  std::shared_ptr<const module::Request> request;  ///< Null if it leaves the program alone.
  std::string key;                                 ///< Of that request in the cache.
  Optimization optimization = optimization_from_environment();
};

class ProgramState {
 public:
  /// `recipe` is set if the module's units have yet to be built. The result's last copy retires the
  /// program, so work in flight can finish with it.
  static std::shared_ptr<ProgramState> load(DeviceState& device, module::Module module,
                                            Origin origin, Rewritable rewritable,
                                            std::optional<Recipe> recipe = {},
                                            bool was_cached = false);
  ProgramState(DeviceState& device, module::Module module, Origin origin, Rewritable rewritable,
               std::optional<Recipe> recipe, bool was_cached);

  DeviceState& device() const { return device_; }
  /// Without the code that the driver has.
  const module::Module& module() const { return module_; }
  const Origin& origin() const { return origin_; }
  /// See `CodeTable::save_into`.
  void save_code_into(kbin::Entry& entry);
  std::string vendor_compiler() const { return vendor_compiler_of(module_); }
  const Rewritable& rewritable() const { return rewritable_; }
  /// As `KOINE_OPTIMIZE` was when it was loaded.
  Optimization optimization() const { return rewritable_.optimization; }
  bool was_cached() const { return was_cached_; }
  const backend::Memory* variables() const { return variables_.get(); }

  /// Builds it, if this is the first call for it.
  KernelState& kernel(std::string_view name);
  /// Spaces in an instance's arguments make no difference. Null if there is no such kernel.
  const module::Kernel* find_kernel(std::string_view name) const;
  /// The program of an instance that this one lacks. The first call for a name has `build` make it.
  std::shared_ptr<ProgramState> late_instance(
      const std::string& name, const std::function<std::shared_ptr<ProgramState>()>& build);
  /// Loaded with the first kernel that enqueues.
  std::span<const KernelState> children() const { return children_; }

 private:
  void initialize_variables();

  DeviceState& device_;
  module::Module module_;
  Origin origin_;
  Rewritable rewritable_;
  bool was_cached_;
  CodeTable code_;
  std::unique_ptr<backend::Memory> variables_;

  std::mutex mutex_;
  std::map<std::string_view, KernelState> kernels_;  ///< Those that have been asked for.
  std::vector<KernelState> children_;
  std::map<std::string, std::shared_ptr<ProgramState>> late_instances_;
};

}  // namespace koine::detail
