#pragma once

#include "cli/arguments.hpp"

namespace koine::cli {

/// What `koine run` is asked to do, as far as that can be checked without a device.
struct RunPlan {
  explicit RunPlan(const Invocation& invocation);

  const Invocation& invocation;
  Range range;
  Assignments arguments;
  Assignments saves;
  BuildOptions options;
  Source source;
};

/// The plan's kernel, built for one device, with its arguments in place there.
class KernelRun {
 public:
  KernelRun(const RunPlan& plan, const Device& device);
  KernelRun(const KernelRun&) = delete;

  const std::string& warnings() const { return program_.warnings(); }
  const Kernel& kernel() const { return kernel_; }
  const CommandArguments& arguments() const { return arguments_; }

  /// Waits. What the kernel prints goes to `out`.
  void launch(const Range& range, std::ostream& out) const;
  /// Does what `--save` and `--print` ask.
  void deliver(std::ostream& out) const;

 private:
  const RunPlan& plan_;
  Program program_;
  Kernel kernel_;
  Queue queue_;
  CommandArguments arguments_;
};

/// `koine run --compare`
void compare_devices(const RunPlan& plan, const Streams& streams);

/// `koine run`, where `is_checking_races`.
void find_races(const RunPlan& plan, const Streams& streams);

}  // namespace koine::cli
