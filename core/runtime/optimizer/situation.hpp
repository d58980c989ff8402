#pragma once

#include "runtime/optimizer/rewrite_set.hpp"
#include "runtime/optimizer/tournament.hpp"

namespace koine::detail {

/// The launches of a kernel for which one set of facts holds, and the search for the variant that
/// runs them fastest. One thread at a time may call it.
class Situation {
 public:
  /// It starts with the verdict's winner, and searches on unless the verdict is final.
  Situation(const KernelState& kernel, module::Verdict verdict);
  Situation(const Situation&) = delete;

  const module::Verdict& verdict() const { return verdict_; }
  const RewriteSet& rewrites() const { return rewrites_; }

  /// Waits that long at most for the first winner's code. Throws if its build fails.
  void load_winner(std::chrono::milliseconds patience);
  /// For a launch that it covers. A build that fails ends the building, and is only remarked on.
  Tournament::Turn next(bool may_time);
  void note(Tournament::Lap lap, double seconds) { tournament_.note(lap, seconds); }
  /// Brings the verdict up to date, and gives whether it has changed.
  bool update_verdict();
  /// Its launches will run no other variant in this process than they do now.
  bool is_settled() const { return is_over_ && (!lacks_winner_ || has_failed_); }

 private:
  void go_on_building();
  bool has_more_to_build() const;
  void remark_on_verdict(std::string_view finding) const;

  const KernelState& kernel_;
  module::Verdict verdict_;
  RewriteSet rewrites_{kernel_, verdict_.facts};
  Tournament tournament_{static_cast<double>(verdict_.nanoseconds_a_launch) / 1e9};
  std::uint64_t launches_ = 0;
  bool lacks_winner_ = verdict_.winner.has_value();
  bool has_failed_ = false;
  bool is_over_ = verdict_.is_final;  ///< The search has ended, if only by a failure.
};

}  // namespace koine::detail
