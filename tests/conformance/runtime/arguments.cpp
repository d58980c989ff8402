#include <atomic>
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

  TEST_CASE("types that are known only at run time convert and are checked as those of C++ are") {
    const auto value = [](const auto& bytes, const ElementType& type) {
      return Argument::typed(Argument::from_bytes(std::as_bytes(std::span{&bytes, 1})), type);
    };
    const Buffer<float> out{queue(), 8};
    const auto floats = Argument::typed(out.as<std::byte>(), Scalar::f32);
    const auto launch = [&](const Argument& first, const Argument& second) {
      queue().launch(argument_kernel("scalars"), {1}, first, second, value(65535, Scalar::i32),
                     value(std::int8_t{-5}, Scalar::i8), value(0.1, Scalar::f64));
    };
    launch(floats, value(std::int64_t{-128}, Scalar::i64));
    CHECK(queue().read(out.slice(0, 4)) == std::vector{-128.0F, 65535.0F, -5.0F, 0.1F});

    constexpr auto invalid = Error::Code::invalid_argument;
    check_error(invalid, {"'out'", "a buffer of double"},
                [&] { launch(Argument::typed(out, Scalar::f64), 1); });
    check_error(invalid, {"'c'", "128 does not fit"},
                [&] { launch(floats, value(128, Scalar::i32)); });
    check_error(invalid, {"'c'", "cast it"}, [&] { launch(floats, value(1.0F, Scalar::f32)); });
    check_error(invalid, {"'c'", "char2"},
                [&] { launch(floats, value(char2{1, 2}, {Scalar::i8, 2})); });

    const Kernel shapes = argument_kernel("shapes");
    const ElementType particle_type{shapes.signature().parameters[3].type};
    CHECK(particle_type.size() == sizeof(Particle));
    const Particle particle{1, {10, 20, 30}, 300};
    const Buffer<Particle> more{queue(), 2, particle};
    const auto launch_shapes = [&](const ElementType& of_more) {
      queue().launch(shapes, {1}, floats, 5, value(double3{1, 2, 3}, {Scalar::f64, 3}),
                     value(particle, particle_type), uchar16{}, float2{8, 9},
                     Argument::typed(more, of_more), Buffer<half>{queue(), 2});
    };
    launch_shapes(ElementType::of<Particle>());
    CHECK(queue().read(out.slice(1, 5)) == std::vector{3.0F, 321.0F, 0.0F, 9.0F, 30.0F});
    check_error(invalid, {"'more'", "struct of 24 bytes"},
                [&] { launch_shapes(ElementType::record(24)); });
    launch_shapes(ElementType{});

    check_error(invalid, {"4 bytes are not one double"}, [&] { value(1, Scalar::f64); });
    check_error(invalid, {"32 bytes", "whole number"},
                [&] { Argument::typed(out, ElementType::record(12)); });
    check_error(invalid, {"6 bytes", "whole number"},
                [] { Argument::typed(Local<std::byte>{6}, Scalar::i32); });
    check_error(invalid, {"no element type"}, [] { Argument::typed(Sampler{}, Scalar::u32); });
    for (const int lanes : {0, 5, 32, 258}) {
      check_error(invalid, {"lane"}, [&] { (void)ElementType{Scalar::f32, lanes}; });
    }
    check_error(invalid, {"not 0"}, [] { ElementType::record(0); });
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

  TEST_CASE("a struct whose members the kernel would misread is refused") {
    const Buffer<float> out{queue(), 7};
    const Particle particle{1, {10, 20, 30}, 300};
    const Buffer<Particle> particles{queue(), 2, particle};
    const auto launch = [&](const Argument& one, const Argument& more) {
      queue().launch(argument_kernel("shapes"), {1}, out, 5, float3{}, one, uchar16{}, float2{},
                     more, Buffer<half>{queue(), 2});
    };
    struct Reordered {
      char tag;
      alignas(16) std::int64_t id;
      float3 position;
    };
    struct Retyped {
      char tag;
      float3 position;
      double id;
    };
    constexpr auto invalid = Error::Code::invalid_argument;
    check_error(invalid, {"'p'", "'position' is float at byte 16", "has long at byte 16"},
                [&] { launch(Reordered{}, particles); });
    check_error(invalid, {"'more'", "'id' is long at byte 32", "has double", "as<std::byte>"},
                [&] { launch(particle, particles.as<Retyped>()); });
    const auto described = [&](Scalar id) {
      return Argument::typed(
          particles, ElementType::record(48, {{32, id}, {0, Scalar::i8}, {16, Scalar::f32, 3}}));
    };
    check_error(invalid, {"'id'", "has double"}, [&] { launch(particle, described(Scalar::f64)); });
    check_error(invalid, {"byte 4", "passes the end"},
                [] { ElementType::record(8, {{4, Scalar::i64}}); });

    // Other spellings of the same bytes, and types whose members cannot be told, are let through.
    struct Respelled {
      bool tag;
      std::uint8_t padding[15];
      std::array<float, 4> position;
      std::uint64_t id, spare;
    };
    launch(Respelled{true, {}, {0, 2, 0, 0}, 40, 0}, described(Scalar::i64));
    CHECK(queue().read(out.slice(2, 4)) == std::vector<float>{43, 0, 0, 30});
    struct Opaque {
      int tag : 8;
      alignas(16) std::complex<float> front;
      union {
        float number;
        int bits;
      } back[2];
      std::int64_t id;
    };
    launch(Opaque{2, {0, 3}, {}, 50}, particles.as<Opaque>());
    CHECK(queue().read(out)[2] == 55);
    // Looking for the members of these must not stop the host's compiler.
    struct WithAtomic {
      std::atomic<int> count;
      float sum;
    };
    struct WithNativeVector {
      float lanes __attribute__((vector_size(16)));
      int id;
    };
    CHECK(ElementType::of<WithAtomic>().size() + ElementType::of<WithNativeVector>().size() == 40);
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
