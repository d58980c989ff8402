#include "runtime/memory/host_block.hpp"

#include <map>

#include "runtime/memory/device_state.hpp"

namespace koine::detail {
namespace {

/// By their starts, under `os::table_mutex`.
std::map<const std::byte*, HostBlock*>& host_blocks() {
  static auto& blocks = *new std::map<const std::byte*, HostBlock*>;
  return blocks;
}

}  // namespace

std::shared_ptr<std::byte> HostBlock::make(DeviceState& device, std::span<std::byte> bytes,
                                           std::shared_ptr<const void> storage) {
  const auto block = std::make_shared<HostBlock>(device, bytes, std::move(storage));
  const std::lock_guard lock{os::table_mutex()};
  host_blocks()[bytes.data()] = block.get();
  return {block, bytes.data()};
}

std::shared_ptr<Resource> HostBlock::around(const std::byte* address) {
  const std::lock_guard lock{os::table_mutex()};
  const auto after = host_blocks().upper_bound(address);
  if (after == host_blocks().begin()) return nullptr;
  const auto& [start, block] = *std::prev(after);
  return address <= start + block->bytes_.size() ? block->weak_from_this().lock() : nullptr;
}

HostBlock::~HostBlock() {
  std::unique_lock lock{os::table_mutex()};
  host_blocks().erase(bytes_.data());
  lock.unlock();
  device_.retire(std::move(storage_));
}

}  // namespace koine::detail
