#pragma once

#include <span>
#include <string>

#include "module/module.hpp"
#include "module/report.hpp"

namespace koine::detail {

/// A line for each site that failed, in the form of a compiler's errors and in the source's order.
std::string describe_failures(const module::Module& module, const std::string& kernel,
                              std::span<const module::FailedSite> failures);

}  // namespace koine::detail
