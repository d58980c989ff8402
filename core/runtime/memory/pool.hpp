#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "runtime/backend/backend.hpp"
#include "runtime/timeline/timeline.hpp"

namespace koine::detail {

/// Keeps the memory of dropped buffers for new ones, and until the work that uses it is done.
/// `KOINE_POOL=0` gives every buffer a new allocation of its exact size, for drivers' checkers.
/// So does the check for races.
class Pool {
 public:
  struct Block {
    std::unique_ptr<backend::Memory> memory;
    std::uint64_t capacity = 0;
    /// The driver has been given all of these.
    std::vector<Use> uses;
    bool is_reusable = true;
  };

  explicit Pool(backend::Device& device);

  bool is_enabled() const { return is_enabled_; }

  /// The block's `uses` are none, or one of `own` queue.
  Block take(std::uint64_t size, const Timeline* own);
  void give(Block block);

  /// Frees finished blocks, as long as the pool keeps more than its limit.
  void release_excess();
  /// Frees every block, waiting for those in use.
  void release_all();

  /// Allocates outside the pool, but empties that before it fails.
  std::unique_ptr<backend::Memory> allocate(backend::Memory::Kind kind, std::uint64_t size);

 private:
  enum class Patience : bool { none, wait };

  std::uint64_t capacity_for(std::uint64_t size) const;
  std::optional<Block> take_kept(std::uint64_t capacity, const Timeline* own);
  void release_down_to(std::uint64_t bytes, Patience patience);

  backend::Device& device_;
  bool is_enabled_;
  std::uint64_t limit_;
  std::atomic<std::uint64_t> taken_bytes_ = 0;
  std::atomic<std::uint64_t> kept_bytes_ = 0;
  std::mutex mutex_;
  std::map<std::uint64_t, std::deque<Block>, std::greater<>> kept_;  ///< By capacity; oldest first.
};

}  // namespace koine::detail
