#pragma once

#include "queue.hpp"

namespace koine::icd {

using Bytes = Buffer<std::byte>;

/// What a command does to some memory.
enum class Use : std::uint8_t {
  read,
  write,
  replace,  ///< It writes every byte of the storage, and reads none.
};

/// The bytes that a memory object shares with its sub-buffers and views. They are allocated on a
/// device at their first use there, and follow the commands from device to device. They start as
/// zeros.
class Storage {
 public:
  /// `own_memory` is that of `CL_MEM_USE_HOST_PTR`, or null. `CL_MEM_ALLOC_HOST_PTR` pins.
  Storage(Context& context, std::size_t size, std::byte* own_memory, bool is_pinned);

  /// Makes the program's own memory the device's too, if the device can do that.
  bool share_with_device();
  /// Gives the first contents. `box` goes from `source` to here.
  void initialize(std::span<const std::byte> source, const CopyBox& box);

  /// For a command that is being submitted.
  Bytes on(CommandQueue& queue, Use use);

  std::size_t size() const { return size_; }
  /// No command has any more to wait for than its own events.
  bool is_ready() const { return !is_being_zeroed_; }

  /// Where the bytes appear when they are mapped.
  std::byte* host_side();
  bool has_host_side() const { return host_side_ != nullptr; }
  /// Then mapping copies nothing.
  bool is_in_place() const { return is_in_place_; }

 private:
  void order_after_zeroing(CommandQueue& queue);

  Context& context_;
  std::size_t size_;
  bool is_in_place_ = false;

  std::mutex mutex_;
  std::vector<Bytes> copies_;  ///< By device; empty where there is no current one.
  /// A command on another queue may use other bytes, with no event to order it.
  std::optional<std::pair<const CommandQueue*, koine::Event>> zeroing_;
  std::atomic<bool> is_being_zeroed_ = false;
  std::byte* host_side_;
  std::shared_ptr<const void> host_side_owner_;
};

}  // namespace koine::icd
