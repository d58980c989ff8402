#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

#include "runtime/memory/resource.hpp"

namespace koine::detail {

class DeviceState;

/// The memory behind a `SharedBuffer` or a `PinnedBuffer`. Arguments know that by its address
/// alone, and find it here when they must keep it alive.
class HostBlock final : public Resource {
 public:
  /// `storage` holds `bytes`. It is kept until the block is gone and the device's queues have done
  /// the work that they had by then.
  static std::shared_ptr<std::byte> make(DeviceState& device, std::span<std::byte> bytes,
                                         std::shared_ptr<const void> storage);
  /// The block that has this address in it or at its end; null if there is none.
  static std::shared_ptr<Resource> around(const std::byte* address);

  HostBlock(DeviceState& device, std::span<std::byte> bytes, std::shared_ptr<const void> storage)
      : Resource{{}}, device_{device}, bytes_{bytes}, storage_{std::move(storage)} {}
  ~HostBlock() override;

 private:
  DeviceState& device_;
  std::span<std::byte> bytes_;
  std::shared_ptr<const void> storage_;
};

}  // namespace koine::detail
