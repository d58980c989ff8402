#include "runtime/backend/features.hpp"

#include <algorithm>

namespace koine::detail {
namespace {

/// What Koine does where neither the hardware nor the driver has the feature.
struct Substitute {
  const char* feature;
  const char* method;
};

constexpr std::array substitutes{
    Substitute{"non-uniform groups", "edge groups are launched apart"},
    Substitute{"generic address space", "inferred, or tagged at run time"},
    Substitute{"C11 atomics", "built on 1.2 atomics and fences"},
    Substitute{"sub-groups", "each has one work-item"},
    Substitute{"work-group collectives", "through local memory"},
    Substitute{"program-scope variables", "in a buffer of the program's"},
    Substitute{"images", "in buffers, filtered in software"},
    Substitute{"pipes", "in device memory; kernels take turns"},
    Substitute{"device-side enqueue", "relayed by the host"},
    Substitute{"printf", "formatted by the host"},
};

constexpr const char* lacks_wide_atomics = "the device lacks cl_khr_int64_base_atomics";

Feature shared_memory_of(const DeviceInfo& info) {
  constexpr std::array notes{"the driver has none", "coarse-grained", "fine-grained",
                             "fine-grained, with atomics"};
  return {"shared virtual memory",
          info.sharing == Sharing::none ? Feature::Support::unavailable : Feature::Support::native,
          notes.at(static_cast<std::size_t>(info.sharing))};
}

}  // namespace

std::vector<Feature> features_of(const backend::Device& device) {
  using enum Feature::Support;
  const DeviceInfo& info = device.info;
  std::vector<Feature> features{
      info.has_fp64 ? Feature{"double", native}
                    : Feature{"double", unavailable, "the device lacks cl_khr_fp64"},
      info.has_fp16 ? Feature{"half", native} : Feature{"half", supplied, "computed as float"},
      info.has_subnormal_floats
          ? Feature{"subnormal floats", native}
          : Feature{"subnormal floats", unavailable, "the device may take them for zero"},
      info.has_int64_atomics ? Feature{"64-bit atomics", native}
                             : Feature{"64-bit atomics", unavailable, lacks_wide_atomics},
      info.orders_work_groups ? Feature{"ordering between groups", native}
                              : Feature{"ordering between groups", unavailable,
                                        "the driver has no fence beyond a work-group"},
      shared_memory_of(info)};
  for (const auto& [name, method] : substitutes) {
    const bool is_native = std::ranges::count(device.traits.native_features, name) > 0;
    features.push_back(is_native ? Feature{name, native} : Feature{name, supplied, method});
    if (features.back().name == "pipes" && !info.has_int64_atomics)
      features.back() = {name, unavailable, lacks_wide_atomics};
  }
  return features;
}

}  // namespace koine::detail
