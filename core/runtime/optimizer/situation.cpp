#include "runtime/optimizer/situation.hpp"

#include <cmath>

#include "runtime/base/internals.hpp"
#include "runtime/base/trace.hpp"

namespace koine::detail {
namespace {

constexpr std::chrono::seconds most_build_time{20};
/// Building may take this many times what the kernel has taken meanwhile.
constexpr double build_time_a_second = 8;
/// Enough to load a winner from the cache, and much less than to build it anew.
constexpr std::chrono::milliseconds time_to_recall{25};

}  // namespace

Situation::Situation(const KernelState& kernel, module::Verdict verdict)
    : kernel_{kernel}, verdict_{std::move(verdict)} {}

void Situation::load_winner(std::chrono::milliseconds patience) {
  has_failed_ = true;
  if (!rewrites_.is_building()) rewrites_.start(verdict_.winner.value());
  const std::vector<std::uint32_t> loaded = rewrites_.collect(patience);
  has_failed_ = loaded.empty() && !rewrites_.is_building();
  if (loaded.empty()) return;
  lacks_winner_ = false;
  verdict_.winner = verdict_.winner.value() % rewrites_.count();
  for (const std::uint32_t rewrite : loaded) tournament_.enter(rewrite);
  tournament_.enter(*verdict_.winner, verdict_.speed_percent / 100.0);
  if (kernel_.program().optimization() == Optimization::automatic) remark_on_verdict("remembered");
}

Tournament::Turn Situation::next(bool may_time) {
  const bool is_first = launches_++ == 0;
  try {
    if (lacks_winner_ && !has_failed_) {
      load_winner(is_first ? time_to_recall : std::chrono::milliseconds{});
    } else if (!is_over_) {
      go_on_building();
    }
  } catch (const std::exception& error) {
    has_failed_ = true;
    trace::add_remark(kernel_.signature().name, formatted("no more variants: {}", error.what()));
  }
  if (lacks_winner_) {
    is_over_ |= has_failed_;
    return {};
  }
  if (is_first && verdict_.is_final && !verdict_.winner) remark_on_verdict("remembered");
  return is_over_ ? Tournament::Turn{verdict_.winner} : tournament_.next(may_time);
}

bool Situation::has_more_to_build() const {
  return !has_failed_ && rewrites_.has_unstarted() && rewrites_.time_spent() < most_build_time;
}

void Situation::go_on_building() {
  for (const std::uint32_t rewrite : rewrites_.collect({})) tournament_.enter(rewrite);
  const std::chrono::nanoseconds kernel_time{launches_ * verdict_.nanoseconds_a_launch};
  if (has_more_to_build() && rewrites_.time_spent() <= build_time_a_second * kernel_time)
    rewrites_.start_another();
}

/// A search that a failure has cut short is not final, since the next run may fare better.
bool Situation::update_verdict() {
  if (is_over_ || lacks_winner_) return false;
  is_over_ = !has_more_to_build() && !rewrites_.is_building() && tournament_.is_decided();
  verdict_.is_final = is_over_ && !has_failed_;
  if (!verdict_.is_final && tournament_.leader() == verdict_.winner) return false;
  verdict_.winner = tournament_.leader();
  verdict_.speed_percent =
      static_cast<std::uint32_t>(std::lround(100 * tournament_.speed_of(verdict_.winner)));
  remark_on_verdict(verdict_.is_final ? "fastest" : "fastest so far");
  return true;
}

void Situation::remark_on_verdict(std::string_view finding) const {
  if (!trace::is_recording()) return;
  const std::string variant =
      verdict_.winner
          ? formatted("{}; {:.2f} times as fast as the plain variant",
                      rewrites_.rewrite(*verdict_.winner).summary, verdict_.speed_percent / 100.0)
          : "the plain variant";
  trace::add_remark(kernel_.signature().name, formatted("{}: {}", finding, variant));
}

}  // namespace koine::detail
