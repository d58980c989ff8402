#include "fixtures.hpp"

namespace koine::conformance {
namespace {

Kernel range_kernel(std::string_view name) {
  return build(R"(
    size_t place(void) {
      size_t i = 0;
      for (int d = 2; d >= 0; --d)
        i = i * get_global_size(d) + get_global_id(d) - get_global_offset(d);
      return i;
    }
    kernel void visit(global int* visits) { visits[place()] += 1; }
    kernel void describe(global ulong* out) {
      out += place() * 15;
      for (int d = 0; d < 3; ++d) {
        *out++ = get_global_id(d);
        *out++ = get_local_id(d);
        *out++ = get_local_size(d);
        *out++ = get_group_id(d);
        *out++ = get_num_groups(d);
      }
    }
    kernel void reverse(global int* values, local char* spacer, local int* tile, int last) {
      size_t i = get_local_id(0), n = get_local_size(0);
      spacer[0] = 1;
      tile[last - i] = values[get_global_id(0)];
      barrier(CLK_LOCAL_MEM_FENCE);
      values[get_global_id(0)] = tile[last - (n - 1 - i)];
    }
    kernel void sample(global ulong* out) {
      size_t i = get_global_id(0);
      if ((i & 0x3FFFFFFF) == 5) out[i >> 30] = i;
    }
    kernel __attribute__((reqd_work_group_size(8, 1, 1))) void fixed(global int* out) {
      out[get_global_id(0)] = get_local_size(0);
    })")
      .kernel(name);
}

std::vector<std::uint64_t> expected_description(const Range& range) {
  const auto& [width, height, depth] = range.global_size();
  std::vector<std::uint64_t> expected;
  for (std::uint64_t i = 0; i < width * height * depth; ++i) {
    const Range::Sizes id{i % width, i / width % height, i / width / height};
    for (std::size_t d = 0; d < 3; ++d) {
      const std::uint64_t local = range.local_size()[d];
      const std::uint64_t global = range.global_size()[d];
      const std::uint64_t group = id[d] / local;
      expected.insert(expected.end(), {id[d] + range.global_offset()[d], id[d] % local,
                                       std::min(local, global - group * local), group,
                                       (global + local - 1) / local});
    }
  }
  return expected;
}

std::size_t items_in(const Range& range) {
  return range.global_size()[0] * range.global_size()[1] * range.global_size()[2];
}

}  // namespace

TEST_SUITE("ranges") {
  TEST_CASE("work-items of non-uniform ranges know their places") {
    for (const Range& range : {Range{8}.local(4), Range{11}.local(4).offset(1ULL << 40),
                               Range{3}.local(4), Range{7, 3, 5}.local(4, 1, 2).offset(1, 2, 3)}) {
      const Buffer<std::uint64_t> out{queue(), items_in(range) * 15};
      queue().launch(range_kernel("describe"), range, out);
      CHECK(queue().read(out) == expected_description(range));
    }
  }

  TEST_CASE("every work-item runs once when Koine chooses the groups") {
    for (const Range& range : {Range{1}, Range{1009}, Range{1009}.offset(7), Range{3, 257},
                               Range{9, 5, 3}, Range{1, 1, 70001}.local(1, 1, 1)}) {
      const Buffer<int> visits{queue(), items_in(range) + 300, 0};
      queue().launch(range_kernel("visit"), range, visits);
      std::vector expected(items_in(range), 1);
      expected.resize(visits.size());
      CHECK(queue().read(visits) == expected);
    }
  }

  TEST_CASE("an empty range does nothing") {
    const Buffer<int> visits{queue(), {0}};
    queue().launch(range_kernel("visit"), {0}, visits);
    queue().launch(range_kernel("visit"), Range{4, 0}.local(2, 2), visits);
    CHECK(queue().read(visits) == std::vector{0});
  }

  TEST_CASE("barriers work in a short last group, with nearly all local memory") {
    const int words = static_cast<int>(device().info().local_memory_size / 4) - 64;
    const Buffer<int> values{queue(), counting<int>(7)};
    queue().launch(range_kernel("reverse"), Range{7}.local(4), values, Local<char>{1},
                   Local<int>{words}, words - 1);
    CHECK(queue().read(values) == std::vector{3, 2, 1, 0, 6, 5, 4});
  }

  TEST_CASE("a range may have more than 2^32 work-items") {
    SKIP_UNLESS(!is_emulated() && device().name().find("Oclgrind") == std::string::npos,
                "it takes too long on a simulated device");
    const Buffer<std::uint64_t> out{queue(), 5, 0};
    queue().launch(range_kernel("sample"), {(1ULL << 32) + 7}, out);
    CHECK(queue().read(out) ==
          std::vector<std::uint64_t>{5, 0x40000005, 0x80000005, 0xC0000005, 0x100000005});
  }

  TEST_CASE("a required group size is used, and enforced") {
    const Buffer<int> out{queue(), 10};
    queue().launch(range_kernel("fixed"), {10}, out);
    CHECK(queue().read(out) == std::vector{8, 8, 8, 8, 8, 8, 8, 8, 2, 2});
    check_error(Error::Code::invalid_argument, {"reqd_work_group_size"},
                [&] { queue().launch(range_kernel("fixed"), Range{10}.local(5), out); });
  }

  TEST_CASE("the kernel's largest group runs, and what is past a limit is refused") {
    using enum Error::Code;
    const Kernel visit = range_kernel("visit");
    const std::uint32_t largest = std::min(visit.info().max_group_size, 1024U);
    const Buffer<int> out{queue(), largest, 0};
    check_error(limit_exceeded, {"local size", "limit"}, [&] {
      queue().launch(visit, Range{1, 2}.local(device().info().max_group_size, 2), out);
    });
    check_error(limit_exceeded, {"local memory"}, [&] {
      queue().launch(range_kernel("reverse"), {1}, out, Local<char>{1}, Local<int>{1 << 28}, 0);
    });
    check_error(out_of_range, {"64 bits"},
                [&] { queue().launch(visit, Range{2}.offset(UINT64_MAX), out); });
    queue().launch(visit, Range{largest}.local(largest), out);
    CHECK(queue().read(out) == std::vector(largest, 1));
  }
}

}  // namespace koine::conformance
