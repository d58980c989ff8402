#pragma once

#include <deque>
#include <list>
#include <mutex>

#include "runtime/optimizer/situation.hpp"

namespace koine::detail {

/// Watches one kernel's launches, has it rewritten once they have taken long enough to repay that,
/// and chooses the variant for each. It never repeats a launch. Any thread may call it.
class KernelOptimizer : public KernelHistory {
 public:
  struct Choice {
    std::optional<Placement> placement;  ///< Unset for the plain variant.
    std::string_view summary;
    bool is_timed = false;
    /// If these are set, the time is for a match. Otherwise it tells how hot the kernel is.
    Situation* situation = nullptr;
    Tournament::Lap lap;
    /// About how long it will take, if later launches may get another variant; otherwise 0.
    double unsettled_seconds = 0;
  };

  /// Null if the launch is left alone.
  static KernelOptimizer* for_launch(const CheckedLaunch& launch) {
    KernelHistory::Slot* slot = launch.kernel().history();
    return slot == nullptr || slot->skips(launch.shape().items()) ? nullptr
                                                                  : for_optimized_kernel(launch);
  }
  explicit KernelOptimizer(const KernelState& kernel);

  /// `run` must follow.
  Choice choose(const CheckedLaunch& launch, bool may_time);
  void run(const Choice& choice, const CheckedLaunch& launch, backend::Stream& stream,
           std::vector<backend::Operand>& operands);

 private:
  struct TimedLaunch {
    Choice choice;
    std::uint64_t items = 0;
    std::unique_ptr<backend::Marker> start;
    std::unique_ptr<backend::Marker> end;
    std::chrono::duration<double> in_call{};
  };

  static KernelOptimizer* for_optimized_kernel(const CheckedLaunch& launch);
  Choice choose_any(const CheckedLaunch& launch, bool may_time);
  Choice choose_in(Situation& situation, const CheckedLaunch& launch, bool may_time);
  Situation& forced_situation(const CheckedLaunch& launch);
  /// For a launch that no situation covers. Gives whether to time it.
  bool watch(const CheckedLaunch& launch);
  void generalize(Facts& facts) const;
  void collect_times();
  void note_time(const TimedLaunch& timed, double seconds);
  void recall_verdicts();
  void remember_verdicts() const;

  const KernelState& kernel_;
  bool is_forced_;
  std::size_t most_situations_;
  std::string cache_key_;

  std::mutex mutex_;
  std::list<Situation> situations_;
  std::deque<TimedLaunch> timed_;
  double last_seconds_;  ///< Of the last launch that was timed; a guess at first.
  std::uint32_t launches_between_polls_ = 0;
  std::uint32_t launches_until_poll_ = 0;

  /// Of the launches that no situation has covered since the last was added.
  struct Heat {
    std::uint64_t launches = 0;
    std::uint64_t next_timed = 2;
    std::uint64_t launches_counted = 0;
    double seconds = 0;
    /// Once it is hot: what a few launches in a row have in common.
    Facts common;
    std::uint32_t compared = 0;
  } heat_;
};

}  // namespace koine::detail
