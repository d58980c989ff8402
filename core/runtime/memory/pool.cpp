#include "runtime/memory/pool.hpp"

#include <algorithm>
#include <bit>

#include "runtime/base/checks.hpp"
#include "runtime/base/internals.hpp"
#include "support/switches.hpp"

namespace koine::detail {
namespace {

std::uint64_t pool_limit_for(const DeviceInfo& info) {
  constexpr std::uint64_t most_host_memory = 128 << 20;
  const std::uint64_t share = info.memory_size / 8;
  return info.uses_host_memory ? std::min(share, most_host_memory) : share;
}

bool is_free_for(Pool::Block& block, const Timeline* own) {
  std::erase_if(block.uses, [](const Use& use) { return use.is_over(); });
  return block.uses.empty() || (block.uses.size() == 1 && block.uses[0].timeline == own);
}

void wait_until_over(const Use& use) {
  if (!use.is_over()) use.timeline->wait_until_complete(use.number, Timeline::OnFailure::defer);
}

}  // namespace

Pool::Pool(backend::Device& device)
    : device_{device},
      is_enabled_{is_switched_on("KOINE_POOL", true) && !is_checking_races()},
      limit_{is_enabled_ ? pool_limit_for(device.info) : 0} {}

/// Eight sizes to each doubling, but never more than 2 MiB to spare.
std::uint64_t Pool::capacity_for(std::uint64_t size) const {
  if (!is_enabled_) return size;
  const auto step = std::clamp<std::uint64_t>(std::bit_floor(size) / 8, 256, 2 << 20);
  return std::min((size + step - 1) & ~(step - 1), device_.info.max_buffer_size);
}

std::optional<Pool::Block> Pool::take_kept(std::uint64_t capacity, const Timeline* own) {
  const std::lock_guard lock{mutex_};
  const auto found = kept_.find(capacity);
  if (!is_enabled_ || found == kept_.end()) return std::nullopt;
  // The newest blocks are most likely this queue's and the oldest most likely finished.
  std::deque<Block>& blocks = found->second;
  const std::ptrdiff_t tries = std::min<std::ptrdiff_t>(std::ssize(blocks), 16);
  for (std::ptrdiff_t i = 0; i < tries; ++i) {
    for (const auto& candidate : {blocks.end() - 1 - i, blocks.begin() + i}) {
      if (!candidate->is_reusable || !is_free_for(*candidate, own)) continue;
      Block block = std::move(*candidate);
      blocks.erase(candidate);
      kept_bytes_ -= capacity;
      return block;
    }
  }
  return std::nullopt;
}

Pool::Block Pool::take(std::uint64_t size, const Timeline* own) {
  const DeviceInfo& info = device_.info;
  if (size > info.max_buffer_size) {
    fail(Code::out_of_memory, "cannot make a buffer of {} bytes: the largest that {} allows is {}",
         size, info.name, info.max_buffer_size);
  }
  const std::uint64_t capacity = capacity_for(size);
  std::optional<Block> block = take_kept(capacity, own);
  // Launches that are held keep their buffers, which the program may have dropped.
  if (!block && Timeline::hurry_all_on(device_)) block = take_kept(capacity, own);
  if (!block) {
    // Drivers that allocate at first use would fail later, or have the process killed.
    const std::uint64_t room = info.memory_size - std::min(taken_bytes_.load(), info.memory_size);
    if (size > room) {
      fail(Code::out_of_memory,
           "cannot make a buffer of {} bytes: {} has {} bytes of memory, and buffers hold {}", size,
           info.name, info.memory_size, taken_bytes_.load());
    }
    release_down_to(std::min(limit_, room - size), Patience::wait);
    block = Block{allocate(backend::Memory::Kind::device, capacity), capacity, {}};
  }
  taken_bytes_ += capacity;
  return std::move(*block);
}

std::unique_ptr<backend::Memory> Pool::allocate(backend::Memory::Kind kind, std::uint64_t size) {
  try {
    return device_.allocate(kind, size);
  } catch (const Error& error) {
    if (error.code() != Code::out_of_memory || kept_bytes_ == 0) throw;
  }
  release_all();
  return device_.allocate(kind, size);
}

void Pool::give(Block block) {
  taken_bytes_ -= block.capacity;
  if (block.uses.empty() && (!block.is_reusable || kept_bytes_ + block.capacity > limit_)) return;
  const std::lock_guard lock{mutex_};
  kept_bytes_ += block.capacity;
  kept_[block.capacity].push_back(std::move(block));
}

void Pool::release_excess() { release_down_to(limit_, Patience::none); }

void Pool::release_all() { release_down_to(0, Patience::wait); }

void Pool::release_down_to(std::uint64_t bytes, Patience patience) {
  if (kept_bytes_ <= bytes) return;
  std::vector<Block> released;
  std::unique_lock lock{mutex_};
  for (const Patience pass : {Patience::none, patience}) {
    for (auto& [capacity, blocks] : kept_) {
      while (kept_bytes_ > bytes && !blocks.empty() &&
             (pass == Patience::wait || is_free_for(blocks.front(), nullptr))) {
        released.push_back(std::move(blocks.front()));
        blocks.pop_front();
        kept_bytes_ -= capacity;
      }
    }
  }
  std::erase_if(kept_, [](const auto& entry) { return entry.second.empty(); });
  lock.unlock();
  for (const Block& block : released) std::ranges::for_each(block.uses, wait_until_over);
}

}  // namespace koine::detail
