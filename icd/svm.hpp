#pragma once

#include "kernel.hpp"

namespace koine::icd {

/// Launches a kernel that is given SVM, on any device of a context that has several.
void launch_with_svm(CommandQueue& queue, const koine::Kernel& kernel, const Range& range,
                     const Kernel::Arguments& arguments);

}  // namespace koine::icd
