#pragma once

#include <string>
#include <vector>

#include "kernels/support/runner.hpp"

namespace koine::conformance {

/// A file under kernels/ that states its own expectations:
///
///     CHECKS {
///       EXPECT(abs(zero - 3) == 3);
///       DONE;
///     }
///
/// `zero` is an int that no compiler can fold, and `memory` points to 4,096 zeroed global ints.
struct SelfCheck {
  std::string file;
  std::string options = "-cl-std=CL1.2";
  std::vector<Range> ranges{Range{1}};
  /// The file is read once for each, with `T` defined as it.
  std::vector<std::string> types{"int"};
};

/// A file under kernels/, as OpenCL C 3.0.
KernelSource kernel_file(const std::string& file);

/// What `self_check` builds.
KernelSource source_of(const SelfCheck& check);

/// Fails the test for each `EXPECT` that is false, and unless every work-item reaches `DONE`.
void self_check(const SelfCheck& check);

}  // namespace koine::conformance
