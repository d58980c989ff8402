// <koine/random.h>, <koine/complex.h> and <koine/bfloat16.h>.

#include <bit>
#include <cmath>
#include <complex>
#include <limits>
#include <numbers>

#include "fixtures.hpp"

namespace koine::conformance {
namespace {

Kernel header_kernel(std::string_view name) {
  return build(R"(
    #include <koine/bfloat16.h>
    #include <koine/complex.h>
    #include <koine/random.h>
    kernel void block(global uint4* counter, uint2 key) { *counter = philox4x32(*counter, key); }
    kernel void words(ulong seed, ulong stream, ulong offset, global uint* out) {
      random_state state = random_start(seed, stream, offset);
      for (int i = 0; i < 6; ++i) out[i] = random_uint(&state);
    }
    kernel void draw(global float4* out) {
      random_state state = random_start(7, get_global_id(0), 0);
      const float2 normal = random_normal2(&state);
      const float uniform = random_float(&state);
      out[get_global_id(0)] = (float4)(normal, uniform, random_below(&state, 6));
    }
    kernel void narrow(global const float* in, global bfloat16* out) {
      out[get_global_id(0)] = bfloat16_from_float(in[get_global_id(0)]);
    }
    kernel void widen(bfloat16 x, global float* out) { *out = bfloat16_to_float(x); }
    #define ARITHMETIC(T)                                                                    \
      kernel void on_##T(complex_##T b, global const complex_##T* in, global complex_##T* out) { \
        const complex_##T a = in[get_global_id(0)];                                          \
        out += 8 * get_global_id(0);                                                         \
        out[0] = complex_add(a, complex_scale(b, 2));                                        \
        out[1] = complex_sub(a, complex_conj(b));                                            \
        out[2] = complex_mul(a, b);                                                          \
        out[3] = complex_div(b, a);                                                          \
        out[4] = complex_sqrt(a);                                                            \
        out[5] = complex_log(a);                                                             \
        out[6] = complex_polar(complex_abs(a), complex_arg(a));                              \
        out[7] = complex_exp(make_complex_##T(complex_norm(b), b.im));                       \
      }
    ARITHMETIC(float)
    #ifdef cl_khr_fp64
    ARITHMETIC(double)
    kernel void draw_double(global double4* out) {
      random_state state = random_start(7, get_global_id(0), 0);
      const double2 normal = random_normal_double2(&state);
      out[get_global_id(0)] = (double4)(normal, random_double(&state), 0);
    }
    #endif)")
      .kernel(name);
}

std::vector<std::uint32_t> random_words(std::uint64_t seed, std::uint64_t stream,
                                        std::uint64_t offset) {
  const Buffer<std::uint32_t> out{queue(), 6};
  queue().launch(header_kernel("words"), {1}, seed, stream, offset, out);
  return queue().read(out);
}

/// Kolmogorov and Smirnov's test of one lane, which a true sample fails once in a thousand seeds.
template <class Real, class Cumulative>
void check_distribution(const std::vector<Vector<Real, 4>>& draws, std::size_t lane,
                        Cumulative cumulative) {
  std::vector<double> sample;
  sample.reserve(draws.size());
  for (const auto& draw : draws) sample.push_back(cumulative(draw[lane]));
  std::ranges::sort(sample);
  const auto count = static_cast<double>(sample.size());
  double distance = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    distance = std::max(distance, std::fabs(sample[i] - (static_cast<double>(i) + 0.5) / count));
  }
  CHECK(distance * std::sqrt(count) < 1.95);
}

template <class Real>
std::vector<Vector<Real, 4>> checked_draws(std::string_view kernel) {
  const Buffer<Vector<Real, 4>> out{queue(), 6000};
  queue().launch(header_kernel(kernel), {out.size()}, out);
  auto draws = queue().read(out);
  const auto normal = [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; };
  check_distribution(draws, 0, normal);
  check_distribution(draws, 1, normal);
  check_distribution(draws, 2, [](double x) { return x; });
  double covariance = 0;
  for (const auto& draw : draws) covariance += draw.x * draw.y;
  CHECK(std::fabs(covariance) < 4 * std::sqrt(6000));
  return draws;
}

template <class Real>
void check_complex_arithmetic(std::string_view kernel) {
  using Exact = std::complex<long double>;
  // The squares of these are out of range.
  const Real huge = std::numeric_limits<Real>::max() / 1024,
             tiny = std::numeric_limits<Real>::min() * 1024;
  const std::vector<std::complex<Real>> values{{3, 4},  {-2, 0.5},   {-4, 0},       {-4, -Real{0}},
                                               {0, -9}, {1, 0x1p-8}, {huge, -huge}, {-tiny, tiny}};
  const Buffer<std::complex<Real>> out{queue(), 8 * values.size()};
  queue().launch(header_kernel(kernel), {values.size()}, Vector<Real, 2>{0.5, -1.25},
                 Buffer<std::complex<Real>>{queue(), values}, out);
  const auto results = queue().read(out);
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Exact a = values[i / 8], b{0.5, -1.25};
    const std::array expected{
        a + b * 2.0L, a - std::conj(b), a * b, b / a,
        std::sqrt(a), std::log(a),      a,     std::exp(Exact{std::norm(b), b.imag()})};
    CAPTURE(i);
    CHECK(std::abs(Exact{results[i]} / expected.at(i % 8) - 1.0L) <
          16 * std::numeric_limits<Real>::epsilon());
  }
}

}  // namespace

TEST_SUITE("headers") {
  TEST_CASE("Philox gives Random123's known answers") {
    const auto block = [](uint4 counter, uint2 key) {
      const Buffer<uint4> buffer{queue(), 1, counter};
      queue().launch(header_kernel("block"), {1}, buffer, key);
      return queue().read(buffer)[0];
    };
    CHECK(block({}, {}) == uint4{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8});
    CHECK(block({~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}) ==
          uint4{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
    CHECK(block({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, {0xa4093822, 0x299f31d0}) ==
          uint4{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
  }

  TEST_CASE(
      "a stream has the words of cuRAND's Philox with the same seed, subsequence and offset") {
    using Words = std::vector<std::uint32_t>;
    CHECK(random_words(0, 0, 0) ==
          Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8, 0xf8e4cca4, 0x5cb200db});
    // Its counter carries into the second word.
    CHECK(random_words(0x123456789abcdef0, 0xfedcba9876543210, 0x3fffffffd) ==
          Words{0xaa5a42e4, 0xd70a6e51, 0xe042811f, 0x55967395, 0x400f3218, 0x22d001be});
  }

  TEST_CASE("uniform and normal numbers have their distributions") {
    const auto draws = checked_draws<float>("draw");
    CHECK(draws[5].z == std::ldexp(static_cast<float>(random_words(7, 5, 2)[0] >> 8 | 1), -24));
    for (int face = 0; face < 6; ++face) {
      CHECK(std::abs(std::ranges::count(draws, face, &float4::w) - 1000) < 120);
    }
    if (device().info().has_fp64) checked_draws<double>("draw_double");
  }

  TEST_CASE("complex arithmetic agrees with the host's, at the ends of the range too") {
    check_complex_arithmetic<float>("on_float");
    if (device().info().has_fp64) check_complex_arithmetic<double>("on_double");
  }

  TEST_CASE("bfloat16 rounds to nearest and ties to even, in kernels and on the host") {
    const std::vector<std::uint32_t> bits{0x3F807FFF, 0x3F808000, 0x3F808001, 0x3F818000,
                                          0xBF818000, 0x7F7F7FFF, 0x7F7F8000, 0xFF800000,
                                          0x80000000, 0x00008001, 0x7F800001};
    const std::vector<std::uint16_t> expected{0x3F80, 0x3F80, 0x3F81, 0x3F82, 0xBF82, 0x7F7F,
                                              0x7F80, 0xFF80, 0x8000, 0x0001, 0x7FC0};
    const Buffer<bfloat16> narrow{queue(), bits.size()};
    queue().launch(header_kernel("narrow"), {bits.size()},
                   Buffer<std::uint32_t>{queue(), bits}.as<float>(), narrow);
    CHECK(queue().read(narrow.as<std::uint16_t>()) == expected);
    for (std::size_t i = 0; i < bits.size(); ++i)
      CHECK(bfloat16{std::bit_cast<float>(bits[i])}.bits() == expected[i]);
    // By way of a float, this would be a tie.
    CHECK(bfloat16{1 + 0x1p-8 + 0x1p-40}.bits() == 0x3F81);
    CHECK(bfloat16{1e300}.bits() == 0x7F80);

    const Buffer<float> out{queue(), 1};
    const auto widened = [&](auto x) {
      queue().launch(header_kernel("widen"), {1}, x, out);
      return queue().read(out)[0];
    };
    CHECK(widened(bfloat16::from_bits(0xC049)) == -3.140625F);
    CHECK(widened(std::numbers::pi) == 3.140625F);
    CHECK(widened(256) == 256);
    check_error(Error::Code::invalid_argument, {"257", "bfloat16"}, [&] { widened(257); });
    check_error(Error::Code::invalid_argument, {"a buffer of half"},
                [&] { queue().launch(header_kernel("narrow"), {1}, out, narrow.as<half>()); });
  }
}

}  // namespace koine::conformance
