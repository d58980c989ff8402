#include <cstdlib>

#include "harness/conformance.hpp"
#include "support/environment.hpp"
#include "support/os/exec.hpp"

namespace koine::conformance {
namespace {

constexpr const char* rewritable_source = R"(
kernel void product(global int *out, global const int *a, global const int *b, int n) {
  int column = get_global_id(0), row = get_global_id(1);
  if (column >= n || row >= n || row == 5) return;
  for (int k = 0; k < n; ++k) out[row * n + column] += a[row * n + k] * b[k * n + column];
}
kernel void running_sums(global int *out, global const int *in, int rows, int columns) {
  int row = get_global_id(0), sum = 0;
  if (row >= rows || row == 70) return;
  for (int j = 0; j < columns; ++j) out[row * columns + j] = sum += in[row * columns + j];
}
kernel void tally(global int *bins, global uint *largest, global const uchar *in) {
  size_t i = get_global_id(0);
  atomic_inc(&bins[in[i] % 16]);
  atomic_max(largest, in[i] * i);
}
kernel void mirror(global int *values) {
  local int tile[256];
  size_t place = get_local_id(0);
  tile[place] = values[get_global_id(0)] + get_group_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = tile[get_local_size(0) - 1 - place];
}
kernel void twice(global int *out, global const int *in, int step) {
  int i = get_global_id(0);
  out[i] = in[i] + step;
  out[i] += in[i];
}
kernel void from_either(global int *out, global const int *in, int turns) {
  int i = get_global_id(0), at = in[i];
  for (int turn = 0; turn < turns; ++turn) out[i] = 1 + (at & 1 ? in[at] : out[at]);
})";

constexpr const char* private_source = R"(
typedef struct { int next, value; } Node;
kernel void by_name_and_pointer(global int *out, int n) {
  int sum = 0, *p = &sum;
  for (int k = 0; k < n; ++k) { *p += k; out[k] = sum; }
  Node nodes[2] = {{0, 5}, {0, 6}}, fresh = {1, 9}, *pool = nodes;
  pool[nodes[0].next] = fresh;
  out[n] = nodes[0].value;
  out[n + 1] = nodes[1].value;
}
kernel void nested_tests(global int *out, int n) {
  int i = get_global_id(0), sizes[1] = {n};
  if (out) {
    if (sizes[0] > 0) {
      if (i < n) { out += i; *out += 1; }
    }
  }
})";

constexpr const char* rounding_source = R"(
kernel void rounded(global float *out, global const float *in, int n) {
  int i = get_global_id(0);
  float chosen = n > 2 ? 7.0f : in[0], counted = 0;
  for (int j = 0; j < n; ++j) counted += 1.5f;
  out[4 * i] = in[i] / n + in[i] / 3.0f;
  out[4 * i + 1] = native_divide(in[i], chosen) * native_exp(chosen);
  out[4 * i + 2] = exp((float)n) * rsqrt(counted);
  out[4 * i + 3] = native_sin((float)get_global_size(0));
})";

/// The setting counts when a program is made.
Program made_with(const char* setting, const std::function<Program()>& make) {
  struct Restorer {
    std::string before = environment("KOINE_OPTIMIZE").value_or("");
    ~Restorer() { os::set_environment("KOINE_OPTIMIZE", before); }
  } const restorer;
  os::set_environment("KOINE_OPTIMIZE", setting);
  return make();
}

Program built_with(const char* setting, const char* source) {
  return made_with(setting, [&] { return Program::from_source(device(), source); });
}

Kernel forced(const char* name) { return built_with("force", rewritable_source).kernel(name); }

}  // namespace

TEST_SUITE("optimiser") {
  TEST_CASE("tiles cover a range that they do not divide, whatever local size is given") {
    constexpr int n = 20;
    const std::vector<int> a = testing::counting<int>(std::size_t{n} * n, -7);
    std::vector<int> expected = a;
    for (int i = 0; i < n * n; ++i) {
      for (int k = 0; k < n && i / n != 5; ++k) expected[i] += a[i / n * n + k] * a[k * n + i % n];
    }
    const Buffer<int> out{queue(), a};
    const Buffer<int> in{queue(), a};
    queue().launch(forced("product"), Range{n + 1, n + 2}.local(7, 2), out, in, in, n);
    CHECK(queue().read(out) == expected);
  }

  TEST_CASE("rows go through local memory in whole groups, and directly in the others") {
    constexpr int rows = 200;
    constexpr int columns = 68;
    const std::vector<int> in = testing::counting<int>(std::size_t{rows} * columns);
    std::vector<int> expected(in.size());
    for (std::ptrdiff_t row = 0; row < rows; ++row) {
      const auto first = in.begin() + row * columns;
      if (row != 70) std::partial_sum(first, first + columns, expected.begin() + row * columns);
    }
    const Buffer<int> out{queue(), std::vector<int>(in.size())};
    queue().launch(forced("running_sums"), {rows + 9}, out, Buffer<int>{queue(), in}, rows,
                   columns);
    CHECK(queue().read(out) == expected);
  }

  TEST_CASE("counters in local memory add to what the buffer held") {
    const std::vector<std::uint8_t> in = testing::counting<std::uint8_t>(5003, 9);
    std::vector<int> expected(16, 100);
    std::uint32_t most = 0;
    const Buffer<int> bins{queue(), expected};
    const Buffer<std::uint32_t> largest{queue(), std::vector{most}};
    for (std::uint32_t i = 0; i < in.size(); ++i) {
      ++expected[in[i] % 16];
      most = std::max(most, in[i] * i);
    }
    queue().launch(forced("tally"), {in.size()}, bins, largest, Buffer<std::uint8_t>{queue(), in});
    CHECK(queue().read(bins) == expected);
    CHECK(queue().read(largest) == std::vector{most});
  }

  TEST_CASE("a thread may run several work-items of a group that has barriers") {
    const int group = std::min<int>(256, static_cast<int>(device().info().max_group_size));
    const std::vector<int> in = testing::counting<int>(std::size_t{3} * group);
    std::vector<int> expected(in.size());
    for (int i = 0; i < 3 * group; ++i)
      expected[i] = in[i / group * group + group - 1 - i % group] + i / group;
    const Buffer<int> values{queue(), in};
    queue().launch(forced("mirror"), Range{in.size()}.local(group), values);
    CHECK(queue().read(values) == expected);
  }

  TEST_CASE("a binary that has its source is rewritten too") {
    const Binary binary = built_with("force", rewritable_source).binary(Keep::code_and_source);
    const Kernel twice =
        made_with("force", [&] { return Program::from_binary(device(), binary); }).kernel("twice");
    const Buffer<int> out{queue(), 64};
    queue().launch(twice, {64}, out, Buffer<int>{queue(), std::vector(64, 10)}, 1);
    CHECK(queue().read(out) == std::vector(64, 21));
  }

  TEST_CASE("a variant that knows an image's format reads the very same colours") {
    SKIP_UNLESS(!is_llvmpipe(), "Mesa 22.3 takes minutes to compile these kernels");
    constexpr const char* source = R"(
      kernel void look(read_only image2d_t in, global float4 *out) {
        const sampler_t edges = CLK_ADDRESS_CLAMP_TO_EDGE, border = CLK_ADDRESS_CLAMP;
        const int2 at = (int2)(get_global_id(0), get_global_id(1));
        out += 2 * (at.y * get_global_size(0) + at.x);
        out[0] = read_imagef(in, edges, at - 1);
        out[1] = read_imagef(in, border, convert_float2(at) - 0.001f);
      })";
    constexpr std::size_t width = 128;
    constexpr std::size_t height = 8;
    const Kernel plain = built_with("off", source).kernel("look");
    const Kernel known = built_with("force", source).kernel("look");
    using enum ImageFormat::Order;
    using enum ImageFormat::Channel;
    for (const ImageFormat format : {ImageFormat{bgra, unorm8}, {r, unorm8}, {r, float32}}) {
      // Every byte; as floats, some are subnormal.
      std::vector<std::uint8_t> pixels =
          testing::counting<std::uint8_t>(width * height * format.pixel_size());
      std::ranges::copy(std::array<std::uint8_t, 8>{7, 0, 0, 0, 0, 0, 0, 128}, pixels.begin());
      const Image image{queue(), {.format = format, .width = width, .height = height}, pixels};
      const auto bits_from = [&](const Kernel& kernel) {
        const Buffer<float4> out{queue(), 2 * (width + 2) * (height + 2)};
        queue().launch(kernel, {width + 2, height + 2}, image, out);
        return queue().read(out.as<std::uint32_t>());
      };
      CHECK(bits_from(known) == bits_from(plain));
    }
  }

  TEST_CASE("a variant runs only while its facts hold") {
    constexpr std::size_t n = 64;
    const Kernel twice = forced("twice");
    const Buffer<int> in{queue(), std::vector(n + 1, 10)};
    const Buffer<int> out{queue(), std::vector(n + 1, 0)};
    const auto after = [&](const Buffer<int>& target, const Buffer<int>& source, int step) {
      queue().launch(twice, {n}, target, source, step);
      return queue().read(target.slice(0, n));
    };
    CHECK(after(out, in, 1) == std::vector(n, 21));
    CHECK(after(out.slice(1, n), in, 2) == std::vector(n, 22));
    CHECK(after(in, in, 3) == std::vector(n, 26));
  }

  TEST_CASE("a private variable is the same object by its name and through a pointer") {
    const Buffer<int> out{queue(), 6};
    queue().launch(built_with("force", private_source).kernel("by_name_and_pointer"), {1}, out, 4);
    CHECK(queue().read(out) == std::vector{0, 1, 3, 6, 9, 6});
  }

  TEST_CASE("a load from one of two buffers sees what the work-item has stored") {
    const Buffer<int> out{queue(), {10, 20, 30, 40}};
    const Buffer<int> in{queue(), {0, 1, 2, 3}};
    queue().launch(forced("from_either"), {4}, out, in, 3);
    CHECK(queue().read(out) == std::vector{13, 2, 33, 4});
  }

  TEST_CASE("no work-item runs twice when its tile meets a guard within another test") {
    std::vector<int> expected(1024);
    const Buffer<int> out{queue(), expected};
    queue().launch(built_with("force", private_source).kernel("nested_tests"), {1024}, out, 1001);
    std::fill_n(expected.begin(), 1001, 1);
    CHECK(queue().read(out) == expected);
  }

  TEST_CASE("known values do not change how divisions and maths functions round") {
    std::vector<float> values(256);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = 0.37F * static_cast<float>(i + 1);
    const Buffer<float> in{queue(), values};
    const auto bits_with = [&](const char* setting) {
      const Buffer<float> out{queue(), 4 * values.size()};
      queue().launch(built_with(setting, rounding_source).kernel("rounded"), {values.size()}, out,
                     in, 3);
      return queue().read(out.as<std::uint32_t>());
    };
    CHECK(bits_with("Force") == bits_with("off"));
  }

  TEST_CASE("known values do not change which subnormal numbers are flushed") {
    const auto bits_with = [&](const char* setting) {
      const Program program = made_with(setting, [] {
        return Program::from_source(
            device(), "kernel void k(global float *x, int n) { x[get_global_id(0)] *= n; }",
            "-cl-denorms-are-zero");
      });
      const Buffer<std::uint32_t> bits{queue(), {1, 2}};
      queue().launch(program.kernel("k"), {2}, bits.as<float>(), 1);
      return queue().read(bits);
    };
    CHECK(bits_with("force") == bits_with("off"));
  }

  TEST_CASE("KOINE_OPTIMIZE takes three words") {
    testing::check_error(Error::Code::invalid_options, {"KOINE_OPTIMIZE", "'yes'", "'force'"},
                         [] { built_with("yes", rounding_source); });
  }
}

}  // namespace koine::conformance
