#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "module/enqueue.hpp"

namespace koine::detail {

/// The descendants of one launch, and their events: which may run, and when all are done. It
/// touches no device.
class RequestTree {
 public:
  /// Kernels that go past either are taken to be running away.
  static constexpr std::uint32_t most_levels = 10000;
  static constexpr std::size_t most_unfinished = 1 << 22;

  /// A child that may run. Its requests carry its ticket; those of the host's launch carry 0.
  struct Child {
    module::EnqueueRequest request{};
    std::uint32_t ticket = 0;
    std::size_t payload_start = 0;  ///< In its round's `payloads`.
    std::size_t payload_size = 0;
  };

  struct CompletedEvent {
    std::uint32_t number = 0;
    /// Nanoseconds from its command's start to its end, and to the end of its descendants.
    std::array<std::uint64_t, 2> times{};
  };

  struct Round {
    std::vector<Child> children;
    std::vector<std::uint64_t> payloads;
    std::vector<CompletedEvent> completed;  ///< Since the last round; user events aside.
  };

  /// For a new launch. Fresh pages would cost a round of small children more than all else, so it
  /// keeps its memory, unless that is much.
  void restart();

  /// The last round, or else the host's launch, has ended and left these words in the enqueue
  /// buffer. Gives the children that may run now. If there are none, all is done; then it throws if
  /// any failed or can never run.
  const Round& next_round(std::span<const std::uint64_t> words);

 private:
  using Clock = std::chrono::steady_clock;

  struct Task {
    std::uint32_t parent = 0;
    std::uint32_t level = 0;
    std::uint32_t event = 0;
    std::uint32_t unfinished = 1;  ///< Itself and its children.
    std::int32_t status = 0;
  };

  struct Waiting {
    module::EnqueueRequest request{};
    std::vector<std::uint64_t> payload;
    std::uint32_t events_left = 0;
  };

  struct DeviceEvent {
    std::optional<std::int32_t> status;
    std::vector<std::uint32_t> waiting;
    Clock::time_point start, end, completion;

    std::array<std::uint64_t, 2> times() const;
  };

  void take(const module::EnqueueRequest& request, std::span<const std::uint64_t> payload,
            std::span<const std::uint64_t> waits);
  std::uint32_t add_task(const module::EnqueueRequest& request);
  void start(std::uint32_t ticket, const module::EnqueueRequest& request,
             std::span<const std::uint64_t> payload, const DeviceEvent* last_awaited);
  void complete_event(std::uint32_t number, std::int32_t status);
  void settle();

  std::vector<Task> tasks_{Task{}};
  std::vector<std::uint32_t> free_tickets_;
  std::vector<std::uint32_t> running_{0};
  std::vector<std::uint32_t> ended_;  ///< Each has one part fewer to finish.
  std::unordered_map<std::uint32_t, Waiting> waiting_;
  std::unordered_map<std::uint32_t, DeviceEvent> events_;
  Round round_;
  Clock::time_point now_ = Clock::now();
};

}  // namespace koine::detail
