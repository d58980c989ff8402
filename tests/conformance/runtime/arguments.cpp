#include <complex>

#include "fixtures.hpp"

namespace koine::conformance {
namespace {

struct Particle {
  char tag;
  float3 position;
  std::int64_t id;
};

Kernel argument_kernel(std::string_view name) {
  return build(R"(
    typedef struct { char tag; float3 position; long id; } Particle;
    kernel void scalars(global float* out, char c, ushort u, long l, float f) {
      out[0] = c; out[1] = u; out[2] = l; out[3] = f;
    }
    kernel void shapes(global float* out, char c, float3 v, Particle p, uchar16 wide, float2 z,
                       global const Particle* more, constant half* halves) {
      out[0] = c; out[1] = v.z; out[2] = p.tag + p.position.y + p.id; out[3] = wide.sf;
      out[4] = z.y; out[5] = more[1].position.z; out[6] = vload_half(1, halves);
    })")
      .kernel(name);
}

}  // namespace

TEST_SUITE("arguments") {
  TEST_CASE("numbers become their parameters' types") {
    const Buffer<float> out{queue(), 4};
    queue().launch(argument_kernel("scalars"), {1}, out, -128, std::size_t{65535}, -5, 0.1);
    CHECK(queue().read(out) == std::vector{-128.0F, 65535.0F, -5.0F, 0.1F});
    queue().launch(argument_kernel("scalars"), {1}, std::vector<Argument>{out, 'a', true, 7U, 3});
    CHECK(queue().read(out) == std::vector{97.0F, 1.0F, 7.0F, 3.0F});
  }

  TEST_CASE("vectors, structs and halves have the kernel's layout") {
    const Buffer<float> out{queue(), 7};
    const Particle particle{1, {10, 20, 30}, 300};
    uchar16 wide{};
    wide[15] = 200;
    queue().launch(argument_kernel("shapes"), {1}, out, 5, double3{1, 2, 3}, particle, wide,
                   std::complex<float>{8, 9}, Buffer<Particle>{queue(), 2, particle},
                   Buffer<half>{queue(), {half{1}, half{-2.5}}});
    CHECK(queue().read(out) == std::vector<float>{5, 3, 321, 200, 9, 30, -2.5});
  }

  TEST_CASE("a buffer of floats suits a pointer to vectors when it is aligned") {
    const Buffer<float> values{queue(), counting<float>(8)};
    queue().launch(basic_kernel("scale4"), {1}, values.slice(4), 2);
    CHECK(queue().read(values) == std::vector<float>{0, 1, 2, 3, 8, 10, 12, 14});
    check_error(Error::Code::invalid_argument, {"'values'", "aligned to 16"},
                [&] { queue().launch(basic_kernel("scale4"), {1}, values.slice(1), 2); });
  }

  TEST_CASE("null pointers and empty buffers are null") {
    const Buffer<int> out{queue(), 4};
    const Kernel is_null = basic_kernel("is_null");
    queue().launch(is_null, {1}, nullptr, out);
    queue().launch(is_null, {1}, Buffer<int>{}, out.slice(1));
    queue().launch(is_null, {1}, Buffer<int>{queue(), 0}, out.slice(2));
    queue().launch(is_null, {1}, out, out.slice(3));
    CHECK(queue().read(out) == std::vector{1, 1, 1, 0});
  }

  TEST_CASE("a wrong argument is refused by name") {
    const Buffer<float> out{queue(), 4};
    const auto refused = [&](std::initializer_list<std::string_view> words, const auto&... list) {
      check_error(Error::Code::invalid_argument, words,
                  [&] { queue().launch(argument_kernel("scalars"), {1}, list...); });
    };
    float on_host = 0;
    refused({"scalars", "2 argument", "takes 5"}, out, 1);
    refused({"'c'", "128"}, out, 128, 0, 0, 0);
    refused({"'u'", "-1"}, out, 0, -1, 0, 0);
    refused({"'l'", "double"}, out, 0, 0, 2.0, 0);
    refused({"'f'", "16777217"}, out, 0, 0, 0, 16777217);
    refused({"'f'", "float2"}, out, 0, 0, 0, float2{});
    refused({"'f'", "buffer"}, out, 0, 0, 0, out);
    refused({"'out'", "buffer of int", "as<T>"}, out.as<int>(), 0, 0, 0, 0);
    refused({"'out'", "local"}, Local<float>{4}, 0, 0, 0, 0);
    refused({"'out'", "shared memory"}, &on_host, 0, 0, 0, 0);
  }
}

}  // namespace koine::conformance
