#include <doctest/doctest.h>

#include <set>

#include "kernels/support/self_check.hpp"

namespace koine::conformance {
namespace {

struct Packet {
  int number, place, check;
};

struct Traffic {
  int written, refused, read, missed, held, capacity;
};

/// Also checks that what was read is whole, arrived once, and kept the order of its reservation.
Traffic run_pipe(int capacity, const std::vector<Step>& steps) {
  std::vector<Packet> log(4 * static_cast<std::size_t>(capacity));
  std::vector<Traffic> counts(1);
  run_steps(kernel_file("objects/pipes.cl"), steps,
            {EmptyPipe{sizeof(Packet), static_cast<std::uint32_t>(capacity)}, operand_of(log),
             operand_of(counts)});
  log.resize(static_cast<std::size_t>(counts[0].read));

  std::set<std::pair<int, int>> distinct;
  int damaged = 0;
  Packet before{};
  for (const Packet& packet : log) {
    const bool is_in_order =
        packet.place == 0 || (packet.number == before.number && packet.place == before.place + 1);
    damaged += packet.check != ~packet.number || !is_in_order;
    distinct.emplace(packet.number, packet.place);
    before = packet;
  }
  CHECK(damaged == 0);
  CHECK(distinct.size() == log.size());
  return counts[0];
}

/// A multiple of 192, so that every size of reservation fills it.
int crowd() { return subject().is_real_gpu ? 192 * 1024 : 384; }

Range items(int count, int first = 0) { return Range{count}.local(64).offset(first); }

void check_reserving_together(const std::string& group) {
  const int n = crowd();
  const Traffic traffic =
      run_pipe(n, {{"write_" + group, items(n + 128)}, {"read_" + group, items(n + 64)}});
  CHECK(traffic.written == n);
  CHECK(traffic.refused == 128);
  CHECK(traffic.read == n);
  CHECK(traffic.missed == 64);
}

}  // namespace

TEST_SUITE("pipes") {
  TEST_CASE("a full pipe refuses writers, and a reservation is whole or refused") {
    SKIP_UNLESS(subject().has_int64_atomics, "the device has no pipes");
    const int n = crowd();
    const Traffic traffic =
        run_pipe(n + 2, {{"write_three", items(n)}, {"write_one", items(n, n)}, {"measure", 1}});
    CHECK(traffic.written == n + 2);
    CHECK(traffic.refused == 3 * n - 2);
    CHECK(traffic.held == n + 2);
    CHECK(traffic.capacity == n + 2);
  }

  TEST_CASE("an empty pipe refuses readers") {
    SKIP_UNLESS(subject().has_int64_atomics, "the device has no pipes");
    const int n = crowd();
    const Traffic traffic = run_pipe(2 * n, {{"write_three", items(n / 3)},
                                             {"write_one", items(2, n)},
                                             {"read_three", items(n)},
                                             {"read_one", items(n)}});
    CHECK(traffic.read == n + 2);
    CHECK(traffic.missed == 3 * n - 2);
  }

  TEST_CASE("packets and reservations wrap, and refusals leave a pipe usable") {
    SKIP_UNLESS(subject().has_int64_atomics, "the device has no pipes");
    SKIP_UNLESS(!subject().is_reference, "Intel's pipes survive neither");
    const int n = crowd();
    std::vector<Step> steps;
    for (int round = 0; round < 3; ++round) {
      steps.push_back({round == 1 ? "write_one" : "write_three", items(2 * n, 2 * n * round)});
      steps.push_back({round == 1 ? "read_one" : "read_three", items(2 * n)});
    }
    const Traffic traffic = run_pipe(n + 1, steps);
    CHECK(traffic.written == 3 * n + 1);
    CHECK(traffic.read == 3 * n + 1);
  }

  TEST_CASE("a work-group reserves together") {
    SKIP_UNLESS(subject().has_int64_atomics, "the device has no pipes");
    check_reserving_together("work_group");
  }

  TEST_CASE("a sub-group reserves together") {
    SKIP_UNLESS(subject().has_int64_atomics, "the device has no pipes");
    SKIP_UNLESS(!subject().is_reference, "Intel's runtime lacks these functions");
    check_reserving_together("sub_group");
  }
}

}  // namespace koine::conformance
