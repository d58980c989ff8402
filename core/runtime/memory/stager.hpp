#pragma once

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/backend/backend.hpp"

namespace koine::detail {

/// Copies between a device and ordinary host memory through pinned blocks, on several threads.
/// Drivers do the same on one thread, which cannot fill the bus.
class Stager {
 public:
  explicit Stager(backend::Device& device) : device_{device} {}

  bool pays_for(const backend::Transfer& transfer);
  /// Blocks. The device's memory is ready for it.
  void copy(const backend::Transfer& transfer);
  /// Frees the blocks, until they are next needed.
  void release();

  /// The driver copies pinned memory directly.
  void note_pinned(std::span<const std::byte> bytes);
  void forget_pinned(const std::byte* start);

 private:
  /// A thread fills or empties one of its blocks while the other is on the bus.
  struct Slot {
    std::byte* block = nullptr;
    std::unique_ptr<backend::Marker> copied;
  };
  struct Lane {
    backend::Stream* stream = nullptr;
    std::array<Slot, 2> slots;
  };
  class Job;

  void prepare_lanes();

  backend::Device& device_;
  std::mutex lanes_mutex_;
  std::unique_ptr<backend::Memory> blocks_;
  std::vector<std::unique_ptr<backend::Stream>> streams_;
  std::vector<Lane> lanes_;

  std::mutex pinned_mutex_;
  std::map<const std::byte*, const std::byte*> pinned_;  ///< From start to end.
};

}  // namespace koine::detail
