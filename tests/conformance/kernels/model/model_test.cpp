// OpenCL 2.0's memory and execution model.

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>

#include "kernels/support/self_check.hpp"
#include "support/checks.hpp"

namespace koine::conformance {
namespace {

constexpr const char* version_2 = "-cl-std=CL2.0";
constexpr std::size_t contending_group_size = 64;

std::size_t contending_items() {
  return contending_group_size * (subject().is_real_gpu ? 8192 : 16);
}
Range contending_range() { return Range{contending_items()}.local(contending_group_size); }

/// Groups whose last warp is partial, with a short group after them.
Range ragged_range() { return Range{150}.local(100); }
/// Groups of whole warps.
Range whole_range() { return Range{32, 8}.local(16, 8); }

/// Sub-group functions on narrow types and `half` are extensions of their own.
std::vector<std::string> with_unless_reference(std::vector<std::string> types,
                                               const std::string& more) {
  if (!subject().is_reference) types.push_back(more);
  return types;
}

}  // namespace

TEST_SUITE("C11 atomics") {
  TEST_CASE("every integer operation gives the old value") {
    self_check({.file = "model/atomics.cl",
                .options = version_2,
                .types = {"int", "uint", "long", "ulong"}});
  }

  TEST_CASE("floats and doubles are added, and their extremes kept") {
    self_check({"model/real_atomics.cl", version_2, {Range{70}.local(70)}, {"float", "double"}});
  }

  TEST_CASE("contended counters lose nothing") {
    const auto items = static_cast<std::uint32_t>(contending_items());
    std::vector<std::uint32_t> narrow(3), tickets(items);
    std::vector<std::uint64_t> wide(1);
    run(kernel_file("model/contention.cl"), "count", contending_range(), narrow, wide, tickets);
    CHECK(narrow == std::vector(3, items));
    if (subject().has_int64_atomics) CHECK(wide[0] == items * std::uint64_t{0x100000001});
    std::ranges::sort(tickets);
    CHECK(tickets == testing::counting<std::uint32_t>(items));
  }

  TEST_CASE("a lock guards plain memory") {
    std::vector<std::uint32_t> taken(1), guarded(1), entries(1);
    run(kernel_file("model/contention.cl"), "lock", contending_range(), taken, guarded, entries);
    CHECK(entries[0] > 0);
    CHECK(guarded == entries);
  }

  TEST_CASE("release and acquire pass a message between groups") {
    std::vector<int> outcomes(2);
    for (int round = 0; round < 4; ++round) {
      std::vector<int> data(contending_items()), ready(contending_items() / 2);
      run(kernel_file("model/contention.cl"), "pass_message", contending_range(), data, ready,
          outcomes);
    }
    CHECK(outcomes[0] > 0);
    CHECK(outcomes[1] == 0);
  }

  TEST_CASE("the default order is sequentially consistent") {
    std::vector<int> flags(contending_items()), seen(contending_items());
    run(kernel_file("model/contention.cl"), "store_then_load", contending_range(), flags, seen);
    std::size_t both_missed = 0;
    for (std::size_t i = 0; i < seen.size(); ++i)
      both_missed += seen[i] == 0 && seen[i ^ contending_group_size] == 0;
    CHECK(both_missed == 0);
  }
}

TEST_SUITE("sub-groups") {
  TEST_CASE("sub-groups reduce, scan and shuffle") {
    self_check(
        {"model/sub_group.cl",
         version_2,
         {ragged_range(), whole_range()},
         with_unless_reference({"int", "uint", "ulong", "float", "double", "char"}, "half")});
  }

  TEST_CASE("sub-groups have a shape, barriers and ballots") {
    self_check({"model/sub_group_shape.cl", version_2, {ragged_range(), whole_range()}});
  }

  TEST_CASE("non-uniform functions involve only those that reach them") {
    self_check({"model/sub_group_divergent.cl", version_2, {ragged_range(), whole_range()}});
  }
}

TEST_SUITE("work-group collectives") {
  TEST_CASE("work-groups reduce, scan, broadcast and vote") {
    self_check({"model/work_group.cl",
                version_2,
                {ragged_range()},
                with_unless_reference({"ulong", "float", "double"}, "half")});
  }

  TEST_CASE("collectives hold in groups of any shape") {
    const std::uint32_t largest = std::min(subject().max_group_size, 1024U);
    self_check({"model/work_group.cl",
                version_2,
                {Range{largest + 1}.local(largest), Range{4, 4, 6}.local(4, 4, 4)}});
  }

  TEST_CASE("collectives follow each other") {
    self_check({"model/work_group_sequence.cl", version_2, {Range{256}.local(128)}});
  }
}

TEST_SUITE("generic address space") {
  TEST_CASE("generic pointers reach every space") { self_check({"model/generic.cl", version_2}); }

  TEST_CASE("pointers of every kind give an object one address") {
    self_check({"model/pointer_integers.cl", version_2});
  }

  TEST_CASE("unqualified pointers are generic in a source that would also be 1.2") {
    self_check({"model/unqualified_pointers.cl", subject().is_reference ? version_2 : ""});
  }

  TEST_CASE("generic pointers know their space") {
    SKIP_UNLESS(!subject().is_reference, "Intel's runtime takes a pointer to be in every space");
    self_check({"model/space_queries.cl", version_2});
  }
}

TEST_SUITE("program scope and linear ids") {
  TEST_CASE("linear ids ignore the offset") {
    self_check({"model/linear_ids.cl", version_2, {Range{5, 4, 3}.local(2, 4, 2).offset(7, 8, 9)}});
  }

  TEST_CASE("program-scope variables last from launch to launch") {
    const KernelSource source = kernel_file("model/program_variables.cl");
    std::vector<int> out(4);
    for (int launch = 0; launch < 2; ++launch) {
      run(source, "change", 1, out);
      CHECK(out == std::vector{launch, 100 + launch, 0, 0});
    }
    run(source, "inspect", 1, out);
    CHECK(out == std::vector{10, 24, 2, 2});
  }

  TEST_CASE("program-scope variables of every type start with their values") {
    std::vector<int> out(12);
    run(kernel_file("model/program_variables.cl"), "first_values", 1, out);
    CHECK(out == std::vector{-1, -3, 4, -2, 7, 5, 98, 1, 0, 9, 0, 2});
  }

  TEST_CASE("tables may be larger than a GPU's constant memory") {
    std::string numbers;
    for (int i = 0; i < 20'000; ++i) numbers += std::to_string(3 * i) + ',';
    std::string addresses;
    for (int i = 0; i < 300; ++i) addresses += "changing + " + std::to_string(i) + ',';
    const std::string text = "constant int fixed[] = {" + numbers + "}, small[] = {1, 2};" +
                             "global int changing[] = {" + numbers + "}, *global places[] = {" +
                             addresses + "};" + R"(
      kernel void k(global int* x) {
        x[0] = fixed[x[0]] + small[x[1]];
        x[1] = changing[x[2]]++;
        x[2] = *places[x[2] % 300] + *places[299];
      })";
    std::vector out{19'999, 1, 12'345};
    run({text, "-cl-std=CL2.0"}, "k", 1, out);
    CHECK(out == std::vector{59'999, 37'035, 3 * (45 + 299)});
  }
}

}  // namespace koine::conformance
