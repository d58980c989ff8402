#include "runtime/optimizer/kernel_optimizer.hpp"

#include <limits>

#include "module/codec.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/base/trace.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/program/cache.hpp"
#include "support/hash.hpp"

namespace koine::detail {
namespace {

// A launch below any of these is mostly the driver's time.
constexpr std::uint64_t least_optimized_items = 1024;
constexpr std::uint64_t least_items_with_loops = 128;
constexpr double least_optimized_seconds = 8e-6;
/// What starting early saves between two launches. The time from marker to marker leaves it out.
constexpr double early_start_seconds = 2e-6;
/// In a launch that is longer, the time that it takes to choose a variant is of no account.
constexpr std::uint64_t most_nanoseconds_skipped = 30'000;

constexpr double seconds_until_hot = 0.03;
constexpr double guessed_seconds = 1e-3;
/// Fewer launches will do if they are long.
constexpr std::uint32_t most_launches_compared = 8;
constexpr std::uint32_t least_launches_compared = 3;
constexpr std::size_t most_situations = 4;
/// Each set of formats needs some of its own.
constexpr std::size_t most_situations_with_images = 12;
constexpr std::uint64_t most_launches_untimed = 1024;
constexpr std::uint64_t most_launches_skipped = 512;
constexpr double most_seconds_unpolled = 1e-3;

constexpr double never = std::numeric_limits<double>::infinity();

std::string key_of_verdicts(const KernelState& kernel) {
  const DeviceInfo& device = kernel.program().device().info();
  std::string key = formatted("verdicts {} {} {} {}", kernel.program().rewritable().key,
                              kernel.signature().name, device.name, device.driver_version);
  for (const module::Dependency& dependency : kernel.program().module().dependencies)
    key += dependency.identity;
  return content_hash(key);
}

bool agree_on(module::Fact::Kind kind, const Facts& facts, const Facts& others) {
  return std::ranges::all_of(facts, [&](const module::Fact& fact) {
    return fact.kind != kind || std::ranges::count(others, fact) > 0;
  });
}

}  // namespace

KernelOptimizer* KernelOptimizer::for_optimized_kernel(const CheckedLaunch& launch) {
  const KernelState& kernel = launch.kernel();
  const bool is_forced = kernel.program().optimization() == Optimization::forced;
  const std::uint64_t least_items =
      kernel.description().has_loops ? least_items_with_loops : least_optimized_items;
  if ((!is_forced && launch.shape().items() < least_items) || !launch.may_be_whole())
    return nullptr;
  KernelHistory::Slot& slot = *kernel.history();
  std::call_once(slot.made, [&] { slot.history = std::make_unique<KernelOptimizer>(kernel); });
  return static_cast<KernelOptimizer*>(slot.history.get());
}

KernelOptimizer::KernelOptimizer(const KernelState& kernel)
    : kernel_{kernel},
      is_forced_{kernel.program().optimization() == Optimization::forced},
      most_situations_{kernel.takes_images() ? most_situations_with_images : most_situations},
      cache_key_{key_of_verdicts(kernel)},
      last_seconds_{guessed_seconds} {
  if (!is_forced_) recall_verdicts();
}

KernelOptimizer::Choice KernelOptimizer::choose(const CheckedLaunch& launch, bool may_time) {
  // It will get no better variant than those that need no timing.
  if (!may_time) kernel_.prepare_for(launch.shape().items());
  const std::lock_guard lock{mutex_};
  if (may_time && !timed_.empty()) collect_times();
  Choice choice = choose_any(launch, may_time);
  const bool is_open = choice.situation != nullptr ? !choice.situation->is_settled()
                                                   : situations_.size() < most_situations_ &&
                                                         last_seconds_ >= least_optimized_seconds;
  if (may_time && is_open) choice.unsettled_seconds = last_seconds_;
  kernel_.history()->is_settled.store(choice.unsettled_seconds == 0, std::memory_order_relaxed);
  return choice;
}

KernelOptimizer::Choice KernelOptimizer::choose_any(const CheckedLaunch& launch, bool may_time) {
  for (Situation& situation : situations_) {
    if (all_hold(situation.verdict().facts, launch)) return choose_in(situation, launch, may_time);
  }
  if (is_forced_) return choose_in(forced_situation(launch), launch, false);
  return {.is_timed = may_time && situations_.size() < most_situations_ && watch(launch)};
}

KernelOptimizer::Choice KernelOptimizer::choose_in(Situation& situation,
                                                   const CheckedLaunch& launch, bool may_time) {
  if (situation.update_verdict()) remember_verdicts();
  const auto [contender, lap] = situation.next(may_time);
  Choice choice{.is_timed = lap.has_value(), .situation = &situation};
  if (lap) choice.lap = *lap;
  if (!contender) {
    if (!is_forced_ && situation.is_settled() && situations_.size() == 1 &&
        situation.verdict().nanoseconds_a_launch <= most_nanoseconds_skipped) {
      kernel_.history()->skip(most_launches_skipped, launch.shape().items());
    }
    return choice;
  }
  const module::Rewrite& rewrite = situation.rewrites().rewrite(*contender);
  choice.placement = launch.placement_for(rewrite, situation.rewrites().entry(*contender));
  if (choice.placement) {
    choice.summary = rewrite.summary;
  } else if (std::exchange(choice.is_timed, false)) {
    situation.note(choice.lap, never);
  }
  return choice;
}

/// A fault of the optimiser's is thrown, so that tests see it. A changed or missing
/// compiler is none.
Situation& KernelOptimizer::forced_situation(const CheckedLaunch& launch) {
  Facts facts = facts_of(launch);
  generalize(facts);
  Situation& situation = situations_.emplace_back(
      kernel_,
      module::Verdict{.facts = std::move(facts),
                      .winner = kernel_.program().rewritable().request->options.forced_rewrite,
                      .is_final = true});
  try {
    situation.load_winner(std::chrono::hours{1});
  } catch (const Error& error) {
    if (error.code() != Code::invalid_source && error.code() != Code::no_compiler) throw;
    trace::add_remark(kernel_.signature().name, formatted("not rewritten: {}", error.what()));
  }
  return situation;
}

bool KernelOptimizer::watch(const CheckedLaunch& launch) {
  ++heat_.launches;
  if (heat_.seconds >= seconds_until_hot) {
    if (heat_.compared++ == 0) heat_.common = facts_of(launch);
    keep_true_facts(heat_.common, launch);
    if (heat_.compared < std::clamp<double>(seconds_until_hot / last_seconds_,
                                            least_launches_compared, most_launches_compared)) {
      return false;
    }
    generalize(heat_.common);
    const auto nanoseconds = static_cast<std::uint64_t>(last_seconds_ * 1e9);
    situations_.emplace_back(kernel_, module::Verdict{.facts = std::move(heat_.common),
                                                      .nanoseconds_a_launch = nanoseconds});
    heat_ = {};
    remember_verdicts();
    return false;
  }
  if (heat_.launches < heat_.next_timed) return false;
  heat_.next_timed = heat_.launches + std::min(heat_.launches / 2, most_launches_untimed);
  return true;
}

/// What has changed while the range and the images' formats have not is likely to change again, so
/// it is left out. The last situation that there is room for keeps only what all have in common.
void KernelOptimizer::generalize(Facts& facts) const {
  const bool is_last = situations_.size() + 1 >= most_situations_;
  for (const Situation& earlier : situations_) {
    const Facts& known = earlier.verdict().facts;
    const bool is_same_job = agree_on(module::Fact::Kind::global_size, facts, known) &&
                             agree_on(module::Fact::Kind::image_format, facts, known);
    if (!is_last && !is_same_job) continue;
    std::erase_if(facts,
                  [&](const module::Fact& fact) { return std::ranges::count(known, fact) == 0; });
  }
}

void KernelOptimizer::run(const Choice& choice, const CheckedLaunch& launch,
                          backend::Stream& stream, std::vector<backend::Operand>& operands) {
  const auto issue = [&] {
    choice.placement ? launch.run(stream, operands, *choice.placement)
                     : void(launch.run(stream, operands));
  };
  if (!choice.is_timed) return issue();
  TimedLaunch timed{choice, launch.shape().items()};
  try {
    timed.start = stream.mark(Timing::on);
    const auto before = std::chrono::steady_clock::now();
    issue();
    timed.in_call = std::chrono::steady_clock::now() - before;
    timed.end = stream.mark(Timing::on);
  } catch (...) {
    const std::lock_guard lock{mutex_};
    note_time(timed, never);
    throw;
  }
  const std::lock_guard lock{mutex_};
  timed_.push_back(std::move(timed));
}

/// The host may be a thousand launches ahead of the device, and asking the driver takes time.
void KernelOptimizer::collect_times() {
  if (launches_until_poll_ > 0) return void(--launches_until_poll_);
  launches_between_polls_ = static_cast<std::uint32_t>(
      std::min(2.0 * launches_between_polls_ + 1, most_seconds_unpolled / last_seconds_));
  while (!timed_.empty()) {
    const TimedLaunch& first = timed_.front();
    bool is_over = true;
    double seconds = never;
    ignoring_failure([&] {
      is_over = first.end->is_reached();
      if (is_over) seconds = first.end->seconds_since(*first.start);
    });
    if (!is_over) break;
    note_time(first, seconds);
    timed_.pop_front();
    launches_between_polls_ = 0;
  }
  launches_until_poll_ = launches_between_polls_;
}

void KernelOptimizer::note_time(const TimedLaunch& timed, double seconds) {
  constexpr double least_seconds = 1e-6;
  // An idle device passes the first marker at once, and then waits for the host's call. A call
  // takes longer than this limit only if the device is busy.
  if (timed.choice.situation == nullptr)
    seconds -= std::min(timed.in_call.count(), least_optimized_seconds);
  const bool follows_short_one = last_seconds_ < least_optimized_seconds;
  if (seconds != never) last_seconds_ = std::max(seconds, least_seconds);
  if (Situation* situation = timed.choice.situation) {
    const std::optional<Placement>& placement = timed.choice.placement;
    if (placement && !placement->entry->variant.may_start_early &&
        kernel_.entries().back().variant.may_start_early) {
      seconds += early_start_seconds;
    }
    return situation->note(timed.choice.lap, seconds / static_cast<double>(timed.items));
  }
  const std::uint64_t launches =
      heat_.launches - std::exchange(heat_.launches_counted, heat_.launches);
  if (seconds < least_optimized_seconds && situations_.empty()) {
    const std::uint64_t skipped = std::min(4 * heat_.launches, most_launches_skipped);
    kernel_.history()->skip(skipped, 2 * timed.items);
    heat_.launches_counted = heat_.launches += skipped;
    heat_.next_timed = heat_.launches;
  }
  // A host that is held up between the markers makes a short launch seem long.
  if (seconds < least_optimized_seconds || seconds == never || follows_short_one) return;
  heat_.seconds += seconds * static_cast<double>(launches);
}

void KernelOptimizer::recall_verdicts() {
  const std::string note = Cache::from_environment().find_note(cache_key_);
  if (note.empty()) return;
  for (module::Verdict& verdict : module::decode_verdicts(note).all)
    situations_.emplace_back(kernel_, std::move(verdict));
}

void KernelOptimizer::remember_verdicts() const {
  module::Verdicts verdicts;
  for (const Situation& situation : situations_) verdicts.all.push_back(situation.verdict());
  Cache::from_environment().store_note(cache_key_, module::encode(verdicts));
}

}  // namespace koine::detail
