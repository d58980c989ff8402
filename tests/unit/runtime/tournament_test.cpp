#include "runtime/optimizer/tournament.hpp"

#include <deque>
#include <limits>

#include "support/checks.hpp"

namespace koine::detail {
namespace {

/// A device on which each rewrite takes a fixed multiple of the plain variant's time.
struct SimulatedRun {
  std::vector<double> costs;
  std::function<double(int)> work = [](int) { return 1.0; };
  std::size_t lag = 0;  ///< How many launches the host is ahead.

  Tournament tournament{1.0};
  double seconds = 0;
  double plain_seconds = 0;

  void launch(int count) {
    for (std::uint32_t rewrite = 0; rewrite < costs.size(); ++rewrite) tournament.enter(rewrite);
    std::deque<std::pair<std::optional<Tournament::Lap>, double>> in_flight;
    for (int i = 0; i < count; ++i) {
      const auto [contender, lap] = tournament.next(true);
      in_flight.emplace_back(lap, work(i) * (contender ? costs.at(*contender) : 1));
      seconds += in_flight.back().second;
      plain_seconds += work(i);
      if (in_flight.size() <= lag) continue;
      if (const auto& [over, time] = in_flight.front(); over) tournament.note(*over, time);
      in_flight.pop_front();
    }
  }
};

TEST_SUITE("tournament") {
  TEST_CASE("the fastest wins, however far the host is ahead") {
    for (const std::size_t lag : {0, 3, 1000}) {
      SimulatedRun run{.costs = {1.5, 0.5, 0.9, 0.25, 0.3}, .lag = lag};
      run.launch(5000);
      CHECK(run.tournament.is_decided());
      CHECK(run.tournament.leader() == Tournament::Contender{3});
      CHECK(run.tournament.speed_of(3) == doctest::Approx(4));
    }
  }

  TEST_CASE("the plain variant stays unless another is clearly faster") {
    SimulatedRun run{.costs = {0.99, 1.01}};
    run.launch(100);
    CHECK(run.tournament.is_decided());
    CHECK_FALSE(run.tournament.leader().has_value());
  }

  TEST_CASE("work that shrinks or alternates favours no variant") {
    const std::function<double(int)> works[]{[](int i) { return 101.0 - i; },
                                             [](int i) { return i % 2 == 0 ? 1.0 : 9.0; }};
    for (const auto& work : works) {
      SimulatedRun run{.costs = {1, 1, 1}, .work = work};
      run.launch(100);
      for (const std::uint32_t rewrite : {0, 1, 2})
        CHECK(run.tournament.speed_of(rewrite) == doctest::Approx(1));
    }
  }

  TEST_CASE("slow variants cost 2%, and one match more") {
    for (const int launches : {50, 500, 5000}) {
      SimulatedRun run{.costs = std::vector(20, 3.0)};
      run.launch(launches);
      CHECK(run.seconds <= 1.02 * run.plain_seconds + 2 * (3 - 1));
    }
  }

  TEST_CASE("a variant that cannot run loses") {
    SimulatedRun run{.costs = {std::numeric_limits<double>::infinity(), 0.5}};
    run.launch(100);
    CHECK(run.tournament.is_decided());
    CHECK(run.tournament.leader() == Tournament::Contender{1});
  }

  TEST_CASE("an earlier run's winner leads at once, and loses the lead if it is slow now") {
    SimulatedRun run{.costs = {2}};
    run.tournament.enter(0, 3);
    CHECK(run.tournament.next(false).contender == Tournament::Contender{0});
    run.launch(10);
    CHECK_FALSE(run.tournament.leader().has_value());
  }
}

}  // namespace
}  // namespace koine::detail
