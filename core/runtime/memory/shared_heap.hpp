#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/backend/backend.hpp"

namespace koine::detail {

/// All of a device's shared memory. Where host and device must take turns, it is lent to the
/// device as a whole, since a kernel can follow pointers from any part to any other.
class SharedHeap {
 public:
  /// Allocations up to this size are cut from larger regions.
  static constexpr std::uint64_t largest_piece = 64 << 10;

  explicit SharedHeap(backend::Device& device) : device_{device} {}

  /// The region starts out as the host's.
  std::byte* add_region(std::unique_ptr<backend::Memory> memory, std::uint64_t size);
  void remove_region(const std::byte* start) noexcept;

  /// `grow` adds a region of the size that it is given. Regions of pieces are never removed.
  std::byte* take_piece(std::uint64_t size, const std::function<std::byte*(std::uint64_t)>& grow);
  void give_piece(std::byte* piece, std::uint64_t size);
  /// The host may touch a piece now, as it always may a new region. Once there are many regions,
  /// this waits for the work that has borrowed them, so that their number stays small.
  bool offers_pieces();

  /// The address is in a region, or just past one.
  bool contains(const std::byte* address);

  bool needs_lending() const {
    return device_.traits.lists_shared_memory && region_count_.load(std::memory_order_relaxed) > 0;
  }
  /// `launch` is given the regions' starts, and puts work on `stream` that may use them.
  void lend(backend::Stream& stream,
            const std::function<void(std::span<std::byte* const>)>& launch);
  /// Gives the memory back to the host if all work that borrowed it is done.
  void reclaim();

 private:
  struct Region {
    std::shared_ptr<backend::Memory> memory;
    std::uint64_t size = 0;
    bool is_mapped = false;
  };
  struct Pieces {
    std::vector<std::byte*> returned;
    std::span<std::byte> fresh;
    std::uint64_t last_region_size = 0;
  };

  backend::Device& device_;
  std::atomic<std::size_t> region_count_ = 0;
  std::mutex mutex_;
  std::map<const std::byte*, Region> regions_;
  std::map<const backend::Stream*, std::shared_ptr<backend::Marker>> loans_;
  std::size_t launches_under_way_ = 0;

  std::mutex pieces_mutex_;
  std::map<std::uint64_t, Pieces> pieces_;  ///< By size.
};

}  // namespace koine::detail
