#include "runtime/memory/shared_heap.hpp"

#include <algorithm>
#include <bit>

#include "runtime/base/internals.hpp"
#include "runtime/base/shutdown.hpp"

namespace koine::detail {
namespace {

/// Pieces lie at multiples of their size. Rounding up to a power of two, or to a multiple of one,
/// keeps every alignment that divides the size asked for.
std::uint64_t piece_size_for(std::uint64_t size) {
  const std::uint64_t step = std::max<std::uint64_t>(std::bit_floor(size) / 4, 8);
  return (std::max<std::uint64_t>(size, 1) + step - 1) & ~(step - 1);
}

}  // namespace

std::byte* SharedHeap::add_region(std::unique_ptr<backend::Memory> memory, std::uint64_t size) {
  std::byte* start = memory->host;
  const bool is_mapped = device_.traits.maps_shared_memory;
  if (is_mapped) device_.map(*memory, 0, size);
  const std::lock_guard lock{mutex_};
  regions_.emplace(start, Region{std::move(memory), size, is_mapped});
  region_count_ = regions_.size();
  return start;
}

void SharedHeap::remove_region(const std::byte* start) noexcept {
  const std::lock_guard lock{mutex_};
  const auto node = regions_.extract(start);
  region_count_ = regions_.size();
  const Region& region = node.mapped();
  if (region.is_mapped && !is_shutting_down()) {
    ignoring_failure([&] { device_.unmap(*region.memory, region.memory->host); });
  }
}

std::byte* SharedHeap::take_piece(std::uint64_t size,
                                  const std::function<std::byte*(std::uint64_t)>& grow) {
  constexpr std::uint64_t smallest_region = 4 << 10;
  constexpr std::uint64_t largest_region = 32 << 20;
  const std::uint64_t rounded = piece_size_for(size);
  const std::lock_guard lock{pieces_mutex_};
  auto& [returned, fresh, last_region_size] = pieces_[rounded];
  if (!returned.empty()) {
    std::byte* piece = returned.back();
    returned.pop_back();
    return piece;
  }
  if (fresh.size() < rounded) {
    const std::uint64_t next =
        std::clamp(std::max(2 * last_region_size, 4 * rounded), smallest_region, largest_region);
    fresh = {grow(next), next};
    last_region_size = next;
  }
  return std::exchange(fresh, fresh.subspan(rounded)).data();
}

void SharedHeap::give_piece(std::byte* piece, std::uint64_t size) {
  const std::lock_guard lock{pieces_mutex_};
  pieces_[piece_size_for(size)].returned.push_back(piece);
}

bool SharedHeap::offers_pieces() {
  constexpr std::size_t many_regions = 64;
  std::unique_lock lock{mutex_};
  if (loans_.empty()) return true;
  if (regions_.size() < many_regions) return false;
  const auto loans = loans_;
  lock.unlock();
  for (const auto& [stream, end] : loans) {
    if (end) end->wait();
  }
  reclaim();
  lock.lock();
  return loans_.empty();
}

bool SharedHeap::contains(const std::byte* address) {
  const std::lock_guard lock{mutex_};
  const auto after = regions_.upper_bound(address);
  if (after == regions_.begin()) return false;
  const auto& [start, region] = *std::prev(after);
  return address <= start + region.size;
}

void SharedHeap::lend(backend::Stream& stream,
                      const std::function<void(std::span<std::byte* const>)>& launch) {
  std::unique_lock lock{mutex_};
  const bool takes_turns = device_.traits.maps_shared_memory;
  // A loan with no marker is over already: if the launch fails, the next wait maps the memory.
  if (takes_turns) loans_.try_emplace(&stream);
  std::vector<std::byte*> starts;
  std::vector<std::shared_ptr<backend::Memory>> listed;  // Another thread may drop a region.
  for (auto& [start, region] : regions_) {
    if (region.is_mapped) device_.unmap(*region.memory, region.memory->host);
    region.is_mapped = false;
    starts.push_back(region.memory->host);
    listed.push_back(region.memory);
  }
  // A launch that enqueues takes long, and other threads must be able to launch meanwhile.
  ++launches_under_way_;
  lock.unlock();
  std::exception_ptr failure;
  try {
    launch(starts);
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  --launches_under_way_;
  if (failure) std::rethrow_exception(failure);
  if (takes_turns) loans_[&stream] = stream.mark(Timing::off);
}

void SharedHeap::reclaim() {
  if (!device_.traits.maps_shared_memory) return;
  const std::lock_guard lock{mutex_};
  const auto is_over = [](const auto& loan) { return !loan.second || loan.second->is_reached(); };
  if (loans_.empty() || launches_under_way_ > 0 || !std::ranges::all_of(loans_, is_over)) return;
  for (auto& [start, region] : regions_) {
    if (!region.is_mapped) device_.map(*region.memory, 0, region.size);
    region.is_mapped = true;
  }
  loans_.clear();
}

}  // namespace koine::detail
