#pragma once

#include <array>
#include <cstdint>
#include <koine/detail/handle.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace koine {
namespace detail {
class DeviceState;
}

/// Koine's version, such as `0.1.0`.
KOINE_API std::string_view version();

/// How closely a device shares memory with the host. Each grade includes the ones before it.
enum class Sharing : std::uint8_t {
  none,
  coarse,   ///< Host and device take turns: see `SharedBuffer`.
  fine,     ///< The host may use some bytes while a kernel uses others.
  atomics,  ///< Atomics order the host against a running kernel.
};

/// Whether a device runs one feature of OpenCL C.
struct Feature {
  enum class Support : std::uint8_t { native, supplied, unavailable };

  std::string name;
  Support support = Support::unavailable;
  std::string note;  ///< How it is done, or why it cannot be.
};

struct PciAddress {
  std::uint32_t domain = 0;
  std::uint32_t bus = 0;
  std::uint32_t device = 0;
  std::uint32_t function = 0;

  bool operator==(const PciAddress&) const = default;
};

/// Sizes are in bytes, but for those of groups.
struct DeviceInfo {
  enum class Type : std::uint8_t { gpu, accelerator, cpu };

  std::string backend;      ///< `cuda`, `hip` or `opencl`.
  std::uint32_t index = 0;  ///< Within its back end.
  std::string name;
  Type type = Type::gpu;
  std::string vendor;
  std::string architecture;  ///< Such as `sm_90`; empty where the driver does not tell.
  std::string driver_version;
  std::string target;  ///< What its kernels are compiled for, such as `cuda:sm_90`.
  std::uint32_t compute_units = 0;
  std::uint32_t clock_mhz = 0;
  std::uint32_t max_group_size = 0;
  std::array<std::uint32_t, 3> max_group_shape{};
  std::uint32_t sub_group_size = 1;  ///< What `get_max_sub_group_size` gives in a large group.
  std::uint64_t memory_size = 0;
  std::uint64_t max_buffer_size = 0;
  std::uint64_t local_memory_size = 0;
  std::uint64_t cache_size = 0;
  bool has_fp16 = false;  ///< In hardware; `half` arithmetic works without it too.
  bool has_fp64 = false;
  bool uses_host_memory = false;  ///< A CPU or an integrated GPU.
  Sharing sharing = Sharing::none;
  std::vector<Feature> features;
  bool has_int64_atomics = true;  ///< Pipes need them too.
  /// Atomics and fences can order memory between work-groups.
  bool orders_work_groups = true;
  bool has_subnormal_floats = true;  ///< Without them, `float` arithmetic takes them for zero.
  /// `float` division and `sqrt` can round correctly, with
  /// `-cl-fp32-correctly-rounded-divide-sqrt`.
  bool has_exact_division = true;
  /// A work-group that has started makes progress while others wait for it.
  bool has_group_progress = false;
  /// Bytes of `local_memory_size` that the driver may take for itself in any kernel.
  std::uint64_t reserved_local_memory = 0;
  /// The driver may start no queued work until a wait or `Queue::record` tells it to.
  bool defers_work = false;
  /// The host's own debugger can stop in its kernels: see `koine debug`.
  bool allows_host_debugger = false;

  /// The same through every back end that drives this hardware. Unset if the driver has none.
  std::optional<std::array<std::uint8_t, 16>> uuid;
  std::optional<PciAddress> pci_address;
  /// The number by which the vendor's own OpenCL knows this driver, such as `580.95.05`.
  std::string driver_release;
  /// The lanes that suit vectors of `char`, `short`, `int`, `long`, `float` and `double`.
  std::array<std::uint32_t, 6> preferred_lanes{1, 1, 1, 1, 1, 1};
  std::uint32_t registers_per_group = 0;  ///< Of 32 bits. This and the next are 0 if not known.
  std::uint32_t copy_engines = 0;
  bool has_watchdog = false;  ///< It ends a kernel that runs for some seconds, as for a display.
  bool corrects_memory_errors = false;
  /// Its kernels can reach the shared memory of the other devices of its back end: see
  /// `Argument::from_peer`.
  bool reaches_peers = false;
};

/// A GPU or CPU, as one back end drives it. It lasts as long as the process.
class KOINE_API Device {
 public:
  /// The best device that fits: a GPU before a CPU, a vendor's own back end before OpenCL. `device`
  /// is a number within the back end or part of a name, in any letter case; `local-rank` deals the
  /// best back end's GPUs out to the ranks of an MPI or Slurm job on this machine. What is left
  /// empty comes from `KOINE_BACKEND` and `KOINE_DEVICE`. Throws if nothing fits; it never falls
  /// back.
  static Device select(std::string_view backend = {}, std::string_view device = {});

  /// `select` with the values of `--backend` and `--device`, which are removed from the arguments.
  /// Words after `--` are left alone.
  static Device from_args(int& argc, char** argv);

  /// Every device of one back end, or of all, best first. The environment does not narrow it.
  static std::vector<Device> all(std::string_view backend = {});

  const DeviceInfo& info() const;
  const std::string& name() const { return info().name; }

  /// Returns to the driver the memory that is kept for buffers yet to be made.
  void trim() const;

  bool operator==(const Device&) const = default;

 private:
  friend detail::Internals;
  explicit Device(detail::DeviceState& state) : state_{&state} {}

  detail::DeviceState* state_;
};

/// What one back end found on this machine.
struct BackendInfo {
  std::string name;
  std::string library;  ///< The driver's file; empty if it could not be opened.
  std::vector<Device> devices;
  std::string problem;             ///< Why it has no device, or lacks some, and the likely cure.
  std::vector<std::string> tried;  ///< Before `library`, each with why it could not be opened.
};

/// The back ends built in, in order of preference. This loads none of them.
KOINE_API std::vector<std::string> backend_names();

/// Loads that back end's driver, and no other's.
KOINE_API const BackendInfo& backend_info(std::string_view name);

}  // namespace koine
