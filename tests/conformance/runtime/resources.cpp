#include "fixtures.hpp"

namespace koine::conformance {
namespace {

Kernel resource_kernel(std::string_view name) {
  return build(R"(
    kernel void probe(read_only image2d_t image, sampler_t sampler, float2 at, global float4* out) {
      *out = read_imagef(image, sampler, at);
    }
    kernel void paint(write_only image2d_t image, float4 colour) {
      write_imagef(image, (int2)(get_global_id(0), get_global_id(1)), colour);
    }
#ifdef cl_khr_int64_base_atomics
    kernel void produce(write_only pipe int out, int first) {
      int packet = first + get_global_id(0);
      write_pipe(out, &packet);
    }
    kernel void consume(read_only pipe int in, global int* sum) {
      int packet;
      if (read_pipe(in, &packet) == 0) atomic_add(sum, packet);
    }
    kernel void forward(read_only pipe int in, write_only pipe int out) {}
#endif
    kernel void descend(queue_t queue, global int* levels, int left) {
      *levels += 1;
      if (left != 0)
        enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1),
                       ^{ descend(get_default_queue(), levels, left - 1); });
    }
    kernel void fan_out(global int* sums) {
      int parent = get_global_id(0);
      enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(parent % 5, 2),
                     ^{ atomic_add(sums + parent, (int)get_global_id(0) + 1); });
    })",
               "-cl-std=CL2.0")
      .kernel(name);
}

float red_at(const Image& image, float x, float y) {
  const Buffer<float4> out{queue(), 1};
  queue().launch(resource_kernel("probe"), {1}, image, Sampler{.filter = Sampler::Filter::linear},
                 float2{x, y}, out);
  return queue().read(out)[0].x;
}

ImageInfo plane_of(std::string_view format, int width, int height) {
  return {.format = ImageFormat::named(format), .width = width, .height = height};
}

}  // namespace

TEST_SUITE("images on the host") {
  TEST_CASE("regions are read, written, copied and filled") {
    using Bytes = std::vector<std::uint8_t>;
    const ImageInfo info{ImageKind::image_3d, ImageFormat::named("r_uint8"), 3, 2, 2};
    const Image image{queue(), info, counting<std::uint8_t>(12)};
    CHECK(queue().read<std::uint8_t>(image, {.x = 1, .z = 1}) == Bytes{7, 8, 10, 11});
    queue().write(image, Bytes{50, 0, 0, 51}, {.x = 2, .depth = 1}, {.row = 3});
    queue().fill(image, uint4{300, 0, 0, 0}, {.y = 1, .z = 1, .width = 2});
    queue().copy(image, image, {.width = 1, .height = 1}, {1, 0, 0});
    CHECK(queue().read<std::uint8_t>(image) == Bytes{0, 0, 50, 3, 4, 51, 6, 6, 8, 255, 255, 11});

    const Buffer<std::uint8_t> buffer{queue(), 4, 9};
    queue().copy(image, buffer.as<std::byte>(), {.x = 2, .depth = 1}, {.row = 2});
    CHECK(queue().read(buffer) == Bytes{50, 9, 51, 9});
    queue().copy(buffer.as<std::byte>(), image, {.width = 2, .depth = 1});
    CHECK(queue().read<std::uint8_t>(image, {.depth = 1}) == Bytes{50, 9, 50, 51, 9, 51});
  }

  TEST_CASE("a fill converts its colour as a kernel does") {
    for (const char* format : {"sbgra_unorm8", "argb_snorm8", "rgb_unorm565", "ra_float16"}) {
      CAPTURE(format);
      const float4 colour{0.25F, -0.5F, 2, 0.75F};
      const Image filled{queue(), plane_of(format, 2, 1)};
      const Image painted{queue(), filled.info()};
      queue().fill(filled, colour);
      queue().launch(resource_kernel("paint"), {2, 1}, painted, colour);
      CHECK(queue().read<std::uint8_t>(filled) == queue().read<std::uint8_t>(painted));
    }
  }

  TEST_CASE("filtered reads see every kind of write") {
    const Image image{queue(), plane_of("r_float32", 2, 1), std::vector{1.0F, 3.0F}};
    CHECK(red_at(image, 1, 0.5) == 2);
    queue().write(image, std::vector{5.0F}, {.x = 1});
    CHECK(red_at(image, 1, 0.5) == 3);
    queue().launch(resource_kernel("paint"), {1, 1}, image, float4{7, 0, 0, 0});
    CHECK(red_at(image, 1, 0.5) == 6);
    queue().fill(image, float4{8, 0, 0, 0});
    CHECK(red_at(image, 1, 0.5) == 8);
  }

  TEST_CASE("an exact image has exact weights, and an image can view a buffer") {
    ImageInfo info = plane_of("r_float32", 2, 1);
    info.is_exact = true;
    CHECK(red_at(Image{queue(), info, std::vector{0.0F, 4096.0F}}, 0.5F + 0x1p-12F, 0.5) == 1);
    const Buffer<float> buffer{queue(), counting<float>(7)};
    CHECK(red_at(Image{buffer.slice(1).as<std::byte>(), plane_of("r_float32", 2, 2), 12}, 1, 1) ==
          3);
  }

  TEST_CASE("a wrong format, kind, region or sampler is refused by name") {
    using enum Error::Code;
    const Image image{queue(), plane_of("rgba_unorm8", 4, 4)};
    check_error(unsupported, {"rgb_float32"},
                [] { Image(queue(), plane_of("rgb_float32", 1, 1)); });
    check_error(out_of_range, {"outside the image"},
                [&] { queue().read<char>(image, {.y = 2, .height = 3}); });
    check_error(out_of_range, {"64 bytes"}, [&] { queue().write(image, std::vector(64, 1.0F)); });
    check_error(invalid_argument, {"float4"}, [&] { queue().fill(image, int4{}); });
    check_error(invalid_argument, {"'image'", "image1d_t"},
                [&] { red_at(Image{queue(), {ImageKind::image_1d, {}, 4}}, 0, 0); });
    check_error(invalid_argument, {"'sampler'", "normalised"}, [&] {
      queue().launch(resource_kernel("probe"), {1}, image,
                     Sampler{.addressing = Sampler::Addressing::repeat}, float2{}, nullptr);
    });
  }
}

TEST_SUITE("pipes on the host") {
  TEST_CASE("the host fills and drains a pipe around its end") {
    SKIP_UNLESS(device().info().has_int64_atomics, "the device has no pipes");
    const Pipe<int> pipe{queue(), 4};
    CHECK(pipe.device() == device());
    CHECK(queue().write(pipe, std::vector{1, 2, 3}) == 3);
    CHECK(queue().read(pipe, 2) == std::vector{1, 2});
    CHECK(queue().write(pipe, std::vector{4, 5, 6, 7}) == 3);
    CHECK(queue().read(pipe, 1) == std::vector{3});
    queue().launch(resource_kernel("produce"), {1}, pipe, 9);
    CHECK(queue().read(pipe) == std::vector{4, 5, 6, 9});
    CHECK(queue().read(pipe).empty());
  }

  TEST_CASE("launches that share a pipe take turns, on whichever queues") {
    SKIP_UNLESS(device().info().has_int64_atomics, "the device has no pipes");
    const Pipe<int> pipe{queue(), 100};
    const Queue second{device()};
    const Buffer<int> sum{queue(), {0}};
    for (int round = 0; round < 3; ++round) {
      queue().launch(resource_kernel("produce"), {100}, pipe, 1);
      second.launch(resource_kernel("consume"), {128}, pipe, sum);
    }
    CHECK(second.read(sum) == std::vector{3 * 5050});
  }

  TEST_CASE("a wrong packet type or direction is refused by name") {
    SKIP_UNLESS(device().info().has_int64_atomics, "the device has no pipes");
    check_error(Error::Code::invalid_argument, {"'out'", "pipe of float"}, [] {
      queue().launch(resource_kernel("produce"), {1}, Pipe<float>{queue(), 1}, 0);
    });
    const Pipe<int> pipe{queue(), 1};
    check_error(Error::Code::invalid_argument, {"'in'", "'out'"},
                [&] { queue().launch(resource_kernel("forward"), {1}, pipe, pipe); });
  }
}

TEST_SUITE("the enqueue relay") {
  TEST_CASE("later work waits for every descendant") {
    const Buffer<int> levels{queue(), {0}};
    const Buffer<int> seen{queue(), 1};
    queue().launch(resource_kernel("descend"), {1}, DeviceQueue{}, levels, 99);
    queue().copy(levels, seen);
    CHECK(queue().read(seen) == std::vector{100});
  }

  TEST_CASE("thousands of children of different sizes each run once") {
    constexpr int parents = 4000;
    const Buffer<int> sums{queue(), parents, 0};
    queue().launch(resource_kernel("fan_out"), {parents}, sums);
    std::vector<int> expected(parents);
    for (int i = 0; i < parents; ++i) expected[i] = (i % 5) * (i % 5 + 1) / 2;
    CHECK(queue().read(sums) == expected);
  }

  TEST_CASE("runaway nesting ends in an error, and the device goes on") {
    const Buffer<int> levels{queue(), {0}};
    queue().launch(resource_kernel("descend"), {1}, DeviceQueue{}, levels, -1);
    check_error(Error::Code::limit_exceeded, {"descend", "10000 levels"}, [] { queue().wait(); });
    CHECK(queue().read(levels) == std::vector{10001});
    check_error(Error::Code::unsupported, {"graph", "enqueues"},
                [&] { Graph{device()}.launch(resource_kernel("fan_out"), {1}, levels); });
  }
}

}  // namespace koine::conformance
