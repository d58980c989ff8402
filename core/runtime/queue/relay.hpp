#pragma once

#include <memory>
#include <vector>

#include "runtime/command/stored_launch.hpp"
#include "runtime/queue/request_tree.hpp"

namespace koine::detail {

/// Carries out one queue's device-side enqueues. It works in rounds: when the device is done, it
/// reads what has been asked for, and launches all children of one block and group shape as one.
class Relay {
 public:
  explicit Relay(DeviceState& device);

  /// Blocks until the launch and all its descendants are done.
  void run(backend::Stream& stream, const StoredLaunch& launch, LaunchExtras extras);

 private:
  struct Batch;
  class Dispatch;

  std::span<const std::uint64_t> collect_requests(backend::Stream& stream);
  void publish_times(backend::Stream& stream,
                     std::span<const RequestTree::CompletedEvent> completed);

  DeviceState& device_;
  std::uint64_t room_for_times_ = 1 << 10;  ///< In words, at the end of `requests_`.
  std::unique_ptr<Allocation> requests_;
  std::vector<std::uint64_t> times_;  ///< What is there.
  /// Pinned memory for the start of `requests_`, which is all that most rounds use.
  std::unique_ptr<backend::Memory> window_;
  std::unique_ptr<backend::Memory> pinned_table_;
  RequestTree tree_;
  std::vector<std::uint64_t> spare_table_;  ///< Kept for its memory.
  std::vector<std::uint64_t> overflow_;
  std::uint64_t words_read_ = 0;
  std::uint64_t words_expected_ = 0;
  std::unique_ptr<Allocation> table_;
  std::uint64_t table_size_ = 0;
};

}  // namespace koine::detail
