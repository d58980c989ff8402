// Kernels that OpenCL allows, and that pass a limit of some driver's.

#include "fixtures.hpp"
#include "support/formatted.hpp"

namespace koine::conformance {

TEST_SUITE("ranges") {
  TEST_CASE("a group may be as deep as it may be large") {
    const Kernel kernel = build(R"(kernel void k(global int* out) {
      local int linear_ids[256];
      const int size = get_local_size(0) * get_local_size(1) * get_local_size(2);
      linear_ids[size - 1 - get_local_linear_id()] = get_local_linear_id();
      barrier(CLK_LOCAL_MEM_FENCE);
      out += 6 * get_global_linear_id();
      for (int d = 0; d < 3; ++d) out[d] = get_local_id(d);
      out[3] = get_local_size(1);
      out[4] = get_local_size(2);
      out[5] = linear_ids[get_local_linear_id()];
    })")
                              .kernel("k");
    // The last groups are one row high, or shallow enough for any driver.
    constexpr int height = 3, depth = 2 * 70 + 20;
    SKIP_UNLESS(device().info().max_group_size >= 140, "the device's groups are smaller");
    CHECK(device().info().max_group_shape[2] >= 140);
    const Buffer<int> out{queue(), 6 * height * depth};
    queue().launch(kernel, Range{1, height, depth}.local(1, 2, 70), out);

    std::vector<int> expected;
    for (int z = 0; z < depth; ++z) {
      for (int y = 0; y < height; ++y) {
        const int rows = y < 2 ? 2 : 1, layers = z < 140 ? 70 : 20;
        expected.insert(expected.end(), {0, y % 2, z % 70, rows, layers,
                                         rows * layers - 1 - (z % 70 * rows + y % 2)});
      }
    }
    CHECK(queue().read(out) == expected);
  }
}

TEST_SUITE("programs") {
  TEST_CASE("what needs 64-bit atomics is refused by name where there are none") {
    const bool has_them = device().info().has_int64_atomics;
    const auto is = [](const char* name) {
      return [=](const Feature& f) { return f.name == name; };
    };
    for (const char* name : {"64-bit atomics", "pipes"}) {
      const auto feature = std::ranges::find_if(device().info().features, is(name));
      CHECK((feature->support != Feature::Support::unavailable) == has_them);
    }
    if (has_them) return;
    for (const char* source :
         {"kernel void k(global long* x) { atom_inc(x); }",
          "kernel void k(global atomic_ulong* x) { atomic_store(x, 1); }",
          "kernel void k(read_only pipe int p) { int x; read_pipe(p, &x); }"}) {
      check_error(Error::Code::invalid_source, {"test.cl:1", "cl_khr_int64_base_atomics"},
                  [&] { build(source); });
    }
  }
}

TEST_SUITE("arguments") {
  TEST_CASE("a kernel takes 128 pointers, or 64 images") {
    std::string pointers, additions, images, widths;
    for (int i = 0; i < 128; ++i) {
      pointers += formatted("{}global int* p{}", i == 0 ? "" : ", ", i);
      additions += formatted("*p{0} += {0};", i);
      if (i >= 64) continue;
      images += formatted(", read_only image2d_t m{}", i);
      widths += formatted("out[{0}] = get_image_width(m{0});", i);
    }
    const Program program = build(formatted(
        "kernel void add({}) {{ {} }} kernel void measure(global int* out{}) {{ {} out[64] = "
        "read_imagei(m63, (int2)(1, 0)).x; }}",
        pointers, additions, images, widths));

    const Buffer<int> all{queue(), 128, 1000};
    std::vector<Argument> arguments;
    arguments.reserve(128);
    for (std::size_t i = 0; i < 128; ++i) arguments.emplace_back(all.slice(127 - i, 1));
    queue().launch(program.kernel("add"), {1}, arguments);
    std::vector<int> expected = counting<int>(128);
    for (int& value : expected) value = 1127 - value;
    CHECK(queue().read(all) == expected);

    arguments = {Argument{all}};
    const std::vector<int> pixels = counting<int>(64);
    for (std::size_t width = 1; width <= 64; ++width) {
      const ImageInfo info{
          ImageKind::image_2d, {ImageFormat::Order::r, ImageFormat::Channel::int32}, width};
      arguments.emplace_back(Image{queue(), info, std::as_bytes(std::span{pixels}.first(width))});
    }
    queue().launch(program.kernel("measure"), {1}, arguments);
    expected = counting<int>(65);
    for (int& value : expected) value = value % 64 + 1;
    CHECK(queue().read(all.slice(0, 65)) == expected);
  }
}

}  // namespace koine::conformance
