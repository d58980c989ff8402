// The optimiser at work in the background of whole processes. Which variant wins is left open.

#include <chrono>
#include <cstdlib>
#include <koine/koine.hpp>
#include <sstream>

#include "child.hpp"

namespace koine::testing {
namespace {

/// For a child process, before it makes a program. `setting` is that of `KOINE_OPTIMIZE`.
void start_profiling(const TemporaryFolder& cache, const char* setting) {
  ::setenv("KOINE_CACHE_DIR", cache.path().c_str(), 1);
  ::setenv("KOINE_PROFILE", "1", 1);
  ::setenv("KOINE_OPTIMIZE", setting, 1);
}

/// Launches one kernel for that long, each time with another step, and gives the profile.
std::string profile_of_steps(const TemporaryFolder& cache, std::chrono::milliseconds time,
                             const char* setting = "auto") {
  const ChildProcess process{[&] {
    start_profiling(cache, setting);
    const Queue queue{Device::select()};
    const Kernel add = Program::from_source(queue.device(), R"(
      kernel void add(global uint* sums, uint step) {
        sums[get_global_id(0)] += step + get_local_id(0);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
      })")
                           .kernel("add");
    constexpr std::uint32_t group = 2;
    std::vector<std::uint32_t> expected(1 << 14);
    const Buffer<std::uint32_t> sums{queue, expected};
    const auto end = std::chrono::steady_clock::now() + time;
    for (std::uint32_t step = 0; std::chrono::steady_clock::now() < end || step == 0; ++step) {
      queue.launch(add, Range{expected.size()}.local(group), sums, step);
      for (std::uint32_t i = 0; i < expected.size(); ++i) expected[i] += step + i % group;
      if (queue.read(sums) != expected) return 1;
    }
    return 0;
  }};
  const int status = process.wait();
  REQUIRE_MESSAGE(status == 0, process.errors());
  return process.errors();
}

bool says(const std::string& profile, const char* words) {
  return profile.find(words) != std::string::npos;
}

/// How many builds a kernel takes that is launched on images of that many formats.
int builds_for_formats(std::size_t count) {
  const TemporaryFolder cache;
  const ChildProcess process{[&] {
    start_profiling(cache, "force");
    const Queue queue{Device::select()};
    const Kernel look = Program::from_source(queue.device(), R"(
      kernel void look(read_only image2d_t in, global float* out) {
        *out = read_imagef(in, (int2)(0, 0)).x;
      })")
                            .kernel("look");
    using enum ImageFormat::Order;
    using enum ImageFormat::Channel;
    const std::array<ImageFormat, 5> formats{
        {{rgba, unorm8}, {r, unorm8}, {rgba, float32}, {r, float32}, {rg, unorm8}}};
    const Buffer<float> out{queue, 1};
    for (const ImageFormat format : std::span{formats}.first(count))
      queue.launch(look, {1}, Image{queue, {.format = format, .width = 64, .height = 4}}, out);
    queue.wait();
    return 0;
  }};
  const int status = process.wait();
  REQUIRE_MESSAGE(status == 0, process.errors());
  std::istringstream profile{process.errors()};
  for (std::string line; std::getline(profile, line);) {
    if (says(line, " build ")) return std::stoi(line);
  }
  return 0;
}

TEST_SUITE("optimiser") {
  TEST_CASE("each format of image gets a variant of its own") {
    const int for_one = builds_for_formats(1), for_each_more = builds_for_formats(2) - for_one;
    CHECK(for_each_more > 0);
    CHECK(builds_for_formats(5) == for_one + 4 * for_each_more);
  }

  TEST_CASE("a hot kernel's variants are timed, and the next run remembers the verdict") {
    using namespace std::chrono_literals;
    const TemporaryFolder cache;
    CHECK_FALSE(says(profile_of_steps(cache, 0ms), "add:"));
    CHECK_FALSE(says(profile_of_steps(cache, 200ms, "off"), "add:"));

    // The first of these end while a build is under way.
    std::string profile;
    for (auto time = 100ms; time < 30s && !says(profile, "add: fastest:"); time *= 2)
      profile = profile_of_steps(cache, time);
    REQUIRE_MESSAGE(says(profile, "add: fastest:"), profile);
    CHECK(says(profile, "add (specialised)"));
    CHECK(says(profile, "may let work-items wait for each other"));

    for (auto time = 100ms; time < 30s && !says(profile, "add: remembered:"); time *= 2)
      profile = profile_of_steps(cache, time);
    CHECK_MESSAGE(says(profile, "add: remembered:"), profile);
  }

  TEST_CASE("launches that are queued far ahead stay in order while the search runs to its end") {
    const TemporaryFolder cache;
    const ChildProcess process{[&] {
      start_profiling(cache, "auto");
      const Queue queue{Device::select()};
      const Kernel mix = Program::from_source(queue.device(), R"(
        kernel void mix_in(global uint* sums, global const uint* in, uint step) {
          sums[get_global_id(0)] = 3 * sums[get_global_id(0)] + step + *in + get_local_id(0);
          mem_fence(CLK_GLOBAL_MEM_FENCE);
        })")
                             .kernel("mix_in");
      std::uint32_t expected = 0;
      const Buffer<std::uint32_t> sums{queue, std::vector(1 << 14, expected)};
      bool has_searched = false;
      for (std::uint32_t step = 0; step < 100'000 && (!has_searched || !mix.is_settled());) {
        // Each is dropped while its launches are still held back.
        const Buffer<std::uint32_t> in{queue, std::vector{step}};
        for (const std::uint32_t first = step; step < first + 40; ++step) {
          queue.launch(mix, Range{sums.size()}.local(2), sums, in, step);
          expected = 3 * expected + step + first;
        }
        if (step % 120 == 0 && queue.read(sums).front() != expected) return 1;
        has_searched |= !mix.is_settled();
      }
      return mix.is_settled() && queue.read(sums).front() == expected ? 0 : 2;
    }};
    const int status = process.wait();
    CHECK_MESSAGE(status == 0, process.errors());
    CHECK_MESSAGE(says(process.errors(), "mix_in: fastest:"), process.errors());
  }
}

}  // namespace
}  // namespace koine::testing
