#pragma once

#include <memory>
#include <span>
#include <vector>

#include "module/image.hpp"
#include "runtime/backend/backend.hpp"
#include "runtime/command/binding.hpp"
#include "runtime/command/plan.hpp"

namespace koine::detail {

class ImageState;
class LoadedEntry;

/// `shape_for`, remembering its last answer: a loop mostly repeats one launch.
class ShapeMemo {
 public:
  const Shape& shape_for(const Range& range, const KernelState& kernel);

 private:
  std::uint64_t kernel_serial_ = 0;
  Range range_{0};
  Shape shape_;
};

/// What a launch may need besides its arguments.
struct LaunchExtras {
  const backend::Memory* report_buffer = nullptr;
  const backend::Memory* enqueue_buffer = nullptr;
  const backend::Memory* child_table = nullptr;
  const backend::Memory* argument_details = nullptr;
  std::uint32_t ticket = 0;
  std::span<std::byte* const> reachable;
  std::span<const module::ImageTextures> textures;  ///< By parameter; empty if there are none.
};

/// The one launch of the driver's in which a rewritten variant covers a range.
struct Placement {
  const LoadedEntry* entry = nullptr;
  Region region;
};

/// A launch that has passed every check. It borrows the kernel and the binding.
class CheckedLaunch {
 public:
  CheckedLaunch(const KernelState& kernel, const Binding& binding, const Shape& shape);

  const KernelState& kernel() const { return kernel_; }
  const Binding& binding() const { return binding_; }
  const Shape& shape() const { return shape_; }
  /// False if its offset, or that of a buffer, rules out every variant for a whole range.
  bool may_be_whole() const { return shape_.offset == Sizes{} && !needs_slice_offsets(); }
  /// Unset if the device's limits do not allow it. The rewrite's facts hold.
  std::optional<Placement> placement_for(const module::Rewrite& rewrite,
                                         const LoadedEntry& entry) const;

  /// Gives how many of the driver's launches it took.
  std::size_t issue(backend::Launcher& launcher, std::vector<backend::Operand>& operands,
                    const LaunchExtras& extras = {}) const;
  /// Readies the shared memory and the images that the kernel can reach, for `work` to launch it.
  void with_memory_ready(backend::Stream& stream,
                         const std::function<void(const LaunchExtras&)>& work) const;
  /// `issue`, with the memory ready.
  std::size_t run(backend::Stream& stream, std::vector<backend::Operand>& operands) const;
  void run(backend::Stream& stream, std::vector<backend::Operand>& operands,
           const Placement& placement) const;

  /// It may read an image through a texture, which the host must first bring up to date.
  bool may_use_textures() const;
  std::vector<ImageState*> written_images() const;

  void issue_region(backend::Launcher& launcher, const LoadedEntry& entry, const Region& region,
                    std::vector<backend::Operand>& operands, const LaunchExtras& extras) const;
  backend::Operand operand_for(const module::Slot& slot, const Region& region,
                               const LaunchExtras& extras) const;

 private:
  std::uint64_t local_offset(std::size_t index) const;
  bool needs_slice_offsets() const;
  bool needs_memory_readied() const;
  bool has_address_as_number() const;
  bool borrows_shared_memory() const;
  /// The flags of the program's constant samplers, then those of the first `count` arguments.
  std::vector<std::uint32_t> samplers(std::size_t count) const;
  std::vector<module::ImageTextures> prepare_images(backend::Stream& stream) const;
  void with_details(backend::Stream& stream, LaunchExtras extras,
                    const std::function<void(const LaunchExtras&)>& work) const;
  void watch(backend::Stream& stream, const std::function<void()>& work) const;
  backend::Operand argument_operand(std::size_t index) const;

  const KernelState& kernel_;
  const Binding& binding_;
  const Shape& shape_;
  std::uint64_t dynamic_local_size_ = 0;
  bool has_offsets_ = false;
  bool has_addresses_ = false;
};

/// Throws unless the kernel was built for that device.
void check_device(const KernelState& kernel, const DeviceState& device);

}  // namespace koine::detail
