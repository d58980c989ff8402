#include <algorithm>
#include <deque>
#include <future>
#include <koine/error.hpp>
#include <thread>

#include "support/formatted.hpp"
#include "tuning/outputs.hpp"
#include "tuning/store.hpp"

namespace koine {
namespace tuning {
namespace {

/// The optimiser would speed up whichever candidate happened to run late, and override its local
/// size.
constexpr const char* without_rewrites = "-koine-rewrite=none";

using LocalSize = std::vector<std::uint64_t>;
using Seconds = std::chrono::duration<double>;

constexpr std::size_t most_builds = 10'000;

std::vector<Macros> combinations_of(const Search& search) {
  std::vector<Macros> combinations{{}};
  for (const auto& [name, values] : search.macros) {
    const bool is_name = !name.empty() && std::ranges::all_of(name, [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '_';
    });
    if (!is_name || values.empty())
      throw Error{
          Error::Code::invalid_argument,
          formatted("cannot tune '{}': it must be a macro's name, with at least one value", name)};
    if (combinations.size() * values.size() > most_builds) {
      throw Error{
          Error::Code::limit_exceeded,
          formatted("cannot tune more than {} combinations of macros at once", most_builds)};
    }
    std::vector<Macros> longer;
    for (const Macros& combination : combinations) {
      for (const std::int64_t value : values) longer.emplace_back(combination)[name] = value;
    }
    combinations = std::move(longer);
  }
  return combinations;
}

/// Koine's own choice, then powers of two from 32 to 1,024 work-items that fit the range.
std::vector<LocalSize> usual_local_sizes(const Range& range) {
  std::vector<LocalSize> sizes{{}};
  for (std::uint64_t items = 32; items <= 1024; items *= 2) {
    for (std::uint64_t height = 1; height <= items / 8 && height <= range.global_size()[1];
         height *= 4) {
      if (items / height > range.global_size()[0]) continue;
      sizes.push_back({items / height, height, 1});
      sizes.back().resize(range.dimensions());
    }
  }
  return sizes;
}

/// Whether an error says only that this variant will not do.
bool rules_out_variant(const Error& error) {
  using enum Error::Code;
  return error.code() == invalid_source || error.code() == limit_exceeded ||
         error.code() == invalid_argument || error.code() == out_of_range;
}

class Tuner {
 public:
  Tuner(const Queue& queue, const Tunable& tunable, const Search& search)
      : queue_{queue}, tunable_{tunable}, search_{search} {}

  Variant run() {
    const std::vector<Macros> combinations = combinations_of(search_);
    build_all(combinations);
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      Trial& trial = candidates_[i].trial;
      trial.number = i + 1;
      trial.count = candidates_.size();
      if (candidates_[i].kernel) attempt(*candidates_[i].kernel, trial);
      if (search_.progress) search_.progress(trial);
    }
    if (outputs_) outputs_->restore();
    if (best_) return *best_;
    const Trial& first = candidates_.front().trial;
    throw Error{Error::Code::invalid_argument,
                formatted("no variant of '{}' runs and is right. The first, '{}': {}",
                          tunable_.kernel, first.variant.flags(), first.problem)};
  }

 private:
  struct Candidate {
    std::optional<Kernel> kernel;
    Trial trial;
  };

  /// Builds come first and side by side, so that they disturb no timing.
  void build_all(const std::vector<Macros>& combinations) {
    const std::size_t workers = std::max(std::thread::hardware_concurrency(), 1U);
    std::deque<std::future<Kernel>> builds;
    for (std::size_t done = 0, started = 0; done < combinations.size(); ++done) {
      for (; started < std::min(done + workers, combinations.size()); ++started) {
        builds.push_back(std::async(std::launch::async, [this,
                                                         variant = Variant{combinations[started]}] {
          return Program::from_sources(queue_.device(), tunable_.sources,
                                       variant.applied_to(tunable_.options).add(without_rewrites))
              .kernel(tunable_.kernel);
        }));
      }
      add_candidates(combinations[done], builds.front());
      builds.pop_front();
    }
  }

  void add_candidates(const Macros& macros, std::future<Kernel>& build) {
    try {
      const Kernel kernel = build.get();
      const Range range = search_.range(macros);
      std::vector<LocalSize> sizes = search_.local_sizes;
      if (sizes.empty() && range.local_size()[0] != 0) {
        sizes.emplace_back(range.local_size().begin(),
                           range.local_size().begin() + range.dimensions());
      } else if (sizes.empty()) {
        sizes = kernel.signature().required_group_size ? std::vector<LocalSize>{{}}
                                                       : usual_local_sizes(range);
      }
      for (LocalSize& size : sizes) candidates_.push_back({kernel, {{macros, std::move(size)}}});
    } catch (const Error& error) {
      if (!rules_out_variant(error)) throw;
      candidates_.push_back({{}, {{macros}, Trial::Outcome::unusable, error.what()}});
    }
  }

  void attempt(const Kernel& kernel, Trial& trial) {
    try {
      if (!outputs_) outputs_.emplace(queue_, kernel.signature(), search_.arguments);
      const Range range = trial.variant.applied_to(search_.range(trial.variant.macros));
      // This launch is not timed, since some drivers compile on the first.
      launch(kernel, range);
      trial.problem = !search_.is_right    ? outputs_->difference({search_.ulps, search_.tolerance})
                      : search_.is_right() ? ""
                                           : "its result fails the check";
      if (!trial.problem.empty()) {
        trial.outcome = Trial::Outcome::wrong;
        return;
      }
      trial.variant.time = median_time(kernel, range);
      if (!best_ || trial.variant.time < best_->time) best_ = trial.variant;
    } catch (const Error& error) {
      if (!rules_out_variant(error))
        throw Error{error.code(),
                    formatted("while tuning '{}': {}", trial.variant.flags(), error.what())};
      trial.outcome = Trial::Outcome::unusable;
      trial.problem = error.what();
    }
  }

  Seconds launch(const Kernel& kernel, const Range& range) const {
    outputs_->restore();
    const Event start = queue_.record();
    queue_.launch(kernel, range, search_.arguments);
    return queue_.record().since(start);
  }

  /// Of 3 to 25 launches: more while they are short, and only 2 of a variant that is far behind.
  Seconds median_time(const Kernel& kernel, const Range& range) const {
    constexpr Seconds patience{0.02};
    std::vector<Seconds> times;
    for (Seconds total{}; times.size() < 3 || (total < patience && times.size() < 25);) {
      total += times.emplace_back(launch(kernel, range));
      if (times.size() == 2 && best_ && std::min(times[0], times[1]) > 2 * best_->time) break;
    }
    std::ranges::sort(times);
    return times[(times.size() - 1) / 2];
  }

  const Queue& queue_;
  const Tunable& tunable_;
  const Search& search_;
  std::vector<Candidate> candidates_;
  std::optional<Outputs> outputs_;
  std::optional<Variant> best_;
};

}  // namespace
}  // namespace tuning

Variant tune(const Queue& queue, const Tunable& tunable, const Search& search) {
  if (!search.range)
    throw Error{Error::Code::invalid_argument, "cannot tune without Search::range"};
  if (!(search.tolerance >= 0)) {
    throw Error{Error::Code::invalid_argument, "Search::tolerance must be a number from 0 up"};
  }
  tuning::check_can_remember();
  Variant best = tuning::Tuner{queue, tunable, search}.run();
  tuning::remember(queue.device(), tunable, best);
  return best;
}

}  // namespace koine
