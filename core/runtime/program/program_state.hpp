#pragma once

#include <atomic>
#include <koine/program.hpp>
#include <map>
#include <memory>
#include <mutex>

#include "module/module.hpp"
#include "runtime/backend/backend.hpp"
#include "runtime/program/launch_limits.hpp"
#include "runtime/program/origin.hpp"

namespace koine::detail {

struct LoadedEntry {
  const module::Variant& variant;
  std::unique_ptr<backend::Function> function;
};

/// By the index of each unit in the module.
using LoadedUnits = std::vector<std::unique_ptr<backend::Code>>;

/// It belongs to its program, and handles to it keep that alive.
class KernelState {
 public:
  using Entry = LoadedEntry;

  KernelState(const ProgramState& program, const LoadedUnits& units,
              const module::Kernel& description);

  /// From 1, and never reused, as an address may be.
  std::uint64_t serial() const { return serial_; }
  const ProgramState& program() const { return program_; }
  const module::Kernel& description() const { return description_; }
  const Signature& signature() const { return description_.signature; }
  std::span<const Entry> entries() const { return entries_; }
  const KernelInfo& info() const { return info_; }
  const LaunchLimits& limits() const { return limits_; }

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
  static inline std::atomic<std::uint64_t> last_serial = 0;

  std::uint64_t serial_ = ++last_serial;
  const ProgramState& program_;
  const module::Kernel& description_;
  std::vector<Entry> entries_;
  KernelInfo info_;
  LaunchLimits limits_;
  bool enqueues_;
  bool reports_;
  bool takes_pipes_;
  bool takes_images_;
  bool takes_details_;
  bool may_be_given_addresses_;
};

class ProgramState {
 public:
  /// The result's last copy retires the program, so work in flight can finish with it.
  static std::shared_ptr<ProgramState> load(DeviceState& device, module::Module module,
                                            Origin origin, bool was_cached);
  ProgramState(DeviceState& device, module::Module module, Origin origin, bool was_cached);

  DeviceState& device() const { return device_; }
  /// Without its code, which the driver has.
  const module::Module& module() const { return module_; }
  const Origin& origin() const { return origin_; }
  /// Of each unit; empty if the driver has none but the unit's own code.
  std::vector<std::string> driver_binaries() const;
  std::string vendor_compiler() const;
  bool was_cached() const { return was_cached_; }
  const backend::Memory* variables() const { return variables_.get(); }

  KernelState& kernel(std::string_view name);
  /// Loaded with the first kernel that enqueues.
  std::span<const KernelState> children() const { return children_; }

 private:
  void check_parameter_sizes() const;
  void load_code();
  void initialize_variables();

  DeviceState& device_;
  module::Module module_;
  Origin origin_;
  bool was_cached_;
  LoadedUnits units_;
  std::unique_ptr<backend::Memory> variables_;

  std::mutex mutex_;
  std::map<std::string_view, KernelState> kernels_;  ///< Those that have been asked for.
  std::vector<KernelState> children_;
};

}  // namespace koine::detail
