#include "runtime/backend/advice.hpp"

#include "support/formatted.hpp"

namespace koine::backend {

std::string advice_on(const os::GpuVendor& vendor, const std::string& last_resort) {
  if (auto obstacle = os::obstacle_in_system(vendor)) return std::move(*obstacle);
  return os::has_gpu_of(vendor) ? last_resort
                                : formatted("This machine shows no {} GPU.", vendor.name);
}

}  // namespace koine::backend
