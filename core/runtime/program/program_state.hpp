#pragma once

#include <koine/program.hpp>
#include <map>
#include <memory>
#include <mutex>

#include "module/module.hpp"
#include "runtime/backend/backend.hpp"
#include "runtime/launch/plan.hpp"

namespace koine::detail {

/// It belongs to its program, and handles to it keep that alive.
class KernelState {
 public:
  struct Entry {
    const module::EntryPoint& point;
    std::unique_ptr<backend::Function> function;
  };

  KernelState(const ProgramState& program, backend::Code& code, const module::Kernel& description);

  const ProgramState& program() const { return program_; }
  const module::Kernel& description() const { return description_; }
  const Signature& signature() const { return description_.signature; }
  std::span<const Entry> entries() const { return entries_; }
  const KernelInfo& info() const { return info_; }
  const LaunchLimits& limits() const { return limits_; }

  bool prints() const { return prints_; }
  /// Why a launch is more than a driver's launches, such as "prints"; null if it is not.
  const char* need_of_host() const { return prints_ ? "prints" : nullptr; }
  /// Its arguments or its program's variables have room for an address.
  bool may_be_given_addresses() const { return may_be_given_addresses_; }

 private:
  const ProgramState& program_;
  const module::Kernel& description_;
  std::vector<Entry> entries_;
  KernelInfo info_;
  LaunchLimits limits_;
  bool prints_;
  bool may_be_given_addresses_;
};

class ProgramState {
 public:
  /// The result's last copy retires the program, so work in flight can finish with it.
  static std::shared_ptr<ProgramState> load(DeviceState& device, module::Module module,
                                            bool was_cached);
  ProgramState(DeviceState& device, module::Module module, bool was_cached);

  DeviceState& device() const { return device_; }
  /// Without its code, which the driver has.
  const module::Module& module() const { return module_; }
  bool was_cached() const { return was_cached_; }
  const backend::Memory* variables() const { return variables_.get(); }

  KernelState& kernel(std::string_view name);

 private:
  void load_code();
  void initialize_variables();

  DeviceState& device_;
  module::Module module_;
  bool was_cached_;
  std::unique_ptr<backend::Code> code_;
  std::unique_ptr<backend::Memory> variables_;

  std::mutex mutex_;
  std::map<std::string_view, KernelState> kernels_;  ///< Those that have been asked for.
};

}  // namespace koine::detail
