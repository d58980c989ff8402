#include "runtime/optimizer/tournament.hpp"

#include <algorithm>
#include <cmath>

namespace koine::detail {
namespace {

constexpr double allowance = 0.02;
/// A winner gains both of these. Times are noisy, and cannot show an early start that it has lost.
constexpr double least_share = 0.015;
constexpr double least_seconds = 1e-6;
/// A gain this large leads after one match; any other needs two.
constexpr double clear_gain = 1.25;
constexpr std::size_t matches_to_confirm = 2;

}  // namespace

Tournament::Tournament(double seconds)
    : least_gain_{1 + least_share + least_seconds / std::max(seconds, least_seconds)} {}

double Tournament::speed_of(Contender contender) const {
  if (!contender) return 1;
  const std::vector<double>& speeds = speeds_.at(*contender);
  return speeds.empty() ? 0 : std::ranges::min(speeds);
}

std::optional<std::uint32_t> Tournament::challenger() const {
  for (const auto& [rewrite, speeds] : speeds_) {
    const bool may_win = speed_of(rewrite) >= std::max(speed_of(leader_), least_gain_);
    const bool is_playing = std::ranges::any_of(matches_, [number = rewrite](const auto& open) {
      return open.second.challenger == number;
    });
    if (!is_playing && (speeds.empty() || (speeds.size() < matches_to_confirm && may_win)))
      return rewrite;
  }
  return std::nullopt;
}

Tournament::Turn Tournament::next(bool may_time) {
  credit_ += allowance;
  // A match whose result is not in yet is taken to cost one launch.
  if (may_time && laps_to_start_ == 0 && credit_ >= static_cast<double>(matches_.size())) {
    if (const auto rewrite = challenger()) {
      matches_[++last_match_] = {*rewrite, rewrite == leader_ ? Contender{} : leader_};
      laps_to_start_ = laps_in_match;
    }
  }
  if (!may_time || laps_to_start_ == 0) {
    credit_ += 1 - 1 / speed_of(leader_);
    return {leader_};
  }
  --laps_to_start_;
  const Match& match = matches_.at(last_match_);
  const bool is_challengers = laps_to_start_ == 1 || laps_to_start_ == 2;
  return {is_challengers ? match.challenger : match.reference, Lap{last_match_, is_challengers}};
}

void Tournament::note(Lap lap, double seconds) {
  Match& match = matches_.at(lap.match);
  (lap.is_challengers ? match.challenger_seconds : match.reference_seconds) += seconds;
  if (--match.laps_left != 0) return;
  finish(match);
  matches_.erase(lap.match);
}

void Tournament::finish(const Match& match) {
  const double ratio = match.reference_seconds / match.challenger_seconds;
  const double speed = std::isfinite(ratio) ? ratio * speed_of(match.reference) : 0;
  if (speed > 0) credit_ += 2 * (1 - 1 / speed);
  enter(match.challenger, speed);
}

void Tournament::enter(std::uint32_t entrant, double speed) {
  speeds_[entrant].push_back(speed);
  leader_.reset();
  for (const auto& [rewrite, speeds] : speeds_) {
    const double needed =
        speeds.size() < matches_to_confirm ? std::max(clear_gain, least_gain_) : least_gain_;
    if (speed_of(rewrite) >= needed && speed_of(rewrite) > speed_of(leader_)) leader_ = rewrite;
  }
}

}  // namespace koine::detail
