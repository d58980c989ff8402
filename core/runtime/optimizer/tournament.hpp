#pragma once

// Which variant runs each launch, and which has won. Nothing here touches a device.

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace koine::detail {

/// Finds the fastest of a kernel's variants by timing the program's own launches.
///
/// A match is four launches in a row: the leader, a challenger twice, the leader again. That
/// cancels work that grows or shrinks steadily, or that alternates. Matches start only while what
/// they have cost is covered by what has been gained, and by 2% of the kernel's time.
class Tournament {
 public:
  /// The number of a rewrite; unset for the plain variant.
  using Contender = std::optional<std::uint32_t>;

  /// One launch of a match.
  struct Lap {
    std::uint32_t match = 0;
    bool is_challengers = false;
  };
  struct Turn {
    Contender contender;
    std::optional<Lap> lap;  ///< If it is set, `note` must follow.
  };

  /// `seconds` is about how long a launch takes.
  explicit Tournament(double seconds);

  void enter(std::uint32_t rewrite) { speeds_.try_emplace(rewrite); }
  /// One whose speed an earlier run has measured, which counts as one match.
  void enter(std::uint32_t entrant, double speed);
  /// For the next launch.
  Turn next(bool may_time);
  /// The time that it took for each work-item; infinite if it could not run or be timed.
  void note(Lap lap, double seconds);

  Contender leader() const { return leader_; }
  /// As a multiple of the plain variant's.
  double speed_of(Contender contender) const;
  /// Until another enters.
  bool is_decided() const { return matches_.empty() && !challenger(); }

 private:
  static constexpr std::uint32_t laps_in_match = 4;

  struct Match {
    std::uint32_t challenger = 0;
    Contender reference;
    std::uint32_t laps_left = laps_in_match;
    double challenger_seconds = 0;
    double reference_seconds = 0;
  };

  std::optional<std::uint32_t> challenger() const;
  void finish(const Match& match);

  double least_gain_;
  std::map<std::uint32_t, std::vector<double>> speeds_;  ///< One for each finished match.
  std::map<std::uint32_t, Match> matches_;               ///< Those without a result, by number.
  std::uint32_t last_match_ = 0;
  std::uint32_t laps_to_start_ = 0;  ///< Of the last match.
  Contender leader_;
  double credit_ = 0;  ///< In launches of the plain variant.
};

}  // namespace koine::detail
