#pragma once

#include <koine/buffer.hpp>
#include <memory>

#include "runtime/memory/pool.hpp"
#include "runtime/timeline/timeline.hpp"

namespace koine::detail {

/// The memory behind a buffer and its slices. It goes back to the pool, which waits for `usage`.
class Allocation : public std::enable_shared_from_this<Allocation> {
 public:
  /// `own` may still be using the memory for an earlier buffer.
  Allocation(DeviceState& device, std::uint64_t size, const Timeline* own);
  /// Memory that the pool has no say in. Dropping it must be safe while it is in use.
  Allocation(DeviceState& device, std::unique_ptr<backend::Memory> borrowed,
             std::shared_ptr<const void> lender = nullptr)
      : device_{device}, lender_{std::move(lender)}, block_{std::move(borrowed)} {}
  Allocation(const Allocation&) = delete;
  ~Allocation();

  DeviceState& device() const { return device_; }
  /// Null if the size is 0.
  const backend::Memory* memory() const { return block_.memory.get(); }
  /// The program has the memory's native handle, so no later buffer may be given it.
  void share() { is_shared_ = true; }
  /// Another allocation may be the same memory.
  bool is_borrowed() const { return block_.memory && block_.capacity == 0; }
  Usage& usage() { return usage_; }
  /// The earlier buffer's last command. Other queues must come after it.
  const Use& inherited() const { return inherited_; }

 private:
  DeviceState& device_;
  std::shared_ptr<const void> lender_;
  Pool::Block block_;
  Usage usage_;
  Use inherited_;
  std::atomic<bool> is_shared_ = false;
};

/// All of a new allocation.
inline Slice allocate_slice(DeviceState& device, std::uint64_t size, const Timeline* own) {
  return {std::make_shared<Allocation>(device, size, own), 0, size};
}

/// `count * element_size`; throws if that is past 64 bits.
std::uint64_t bytes_for(std::uint64_t count, std::size_t element_size);

/// 0 for a slice that has been moved from.
inline std::uint64_t size_of(const Slice& slice) { return slice.allocation ? slice.size : 0; }

}  // namespace koine::detail
