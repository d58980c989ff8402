#pragma once

#include <chrono>
#include <koine/queue.hpp>
#include <optional>
#include <string>
#include <vector>

#include "entry.hpp"

namespace koine::icd {

/// A name and its version, as in the lists of extensions and features.
using Offers = std::vector<cl_name_version>;
std::string names_of(const Offers& offers);
cl_name_version offer(std::string_view name, cl_version version = CL_MAKE_VERSION(1, 0, 0));

/// `OpenCL 3.0 Koine 0.1.0`
std::string version_text();

/// The one clock of profiling and of the timers.
inline cl_ulong nanoseconds_at(std::chrono::steady_clock::time_point time) {
  return std::chrono::nanoseconds{time.time_since_epoch()}.count();
}
inline cl_ulong nanoseconds_now() { return nanoseconds_at(std::chrono::steady_clock::now()); }

namespace limits {
/// Of buffers and sub-buffers, in bytes.
constexpr std::size_t alignment = 128;
constexpr std::size_t image_2d_size = 32768;
constexpr std::size_t image_3d_size = 2048;
constexpr std::size_t image_layers = 2048;
constexpr std::size_t variable_size = 1 << 20;
constexpr cl_uint packet_size = 1 << 16;
constexpr cl_uint device_queue_size = 32 << 20;
}  // namespace limits

/// It is never destroyed.
class Device : public _cl_device_id {
 public:
  explicit Device(const koine::Device& device) : koine{device} {}

  const koine::Device koine;

  const DeviceInfo& info() const { return koine.info(); }
  cl_device_type type() const;
  std::size_t max_buffer_size() const;
  std::size_t image_buffer_size() const;
  /// Whether sub-groups are warps, which run independently. Else each is one work-item.
  bool has_warps() const { return info().sub_group_size > 1; }

  /// For the work of calls that name no queue.
  const Queue& service_queue();

 private:
  std::once_flag opened_;
  std::optional<Queue> service_queue_;
};

class Platform : public _cl_platform_id {
 public:
  static Platform& instance();
  /// A null handle stands for this platform too.
  static void check(cl_platform_id handle) {
    if (handle != nullptr) checked(handle);
  }

  /// Best first; there is at least one.
  static std::vector<cl_device_id> devices_of(cl_device_type type);
};

}  // namespace koine::icd
