// .kbin files, on the device that KOINE_BACKEND and KOINE_DEVICE choose.

#include <algorithm>
#include <filesystem>

#include "module/kbin.hpp"
#include "set_up.hpp"
#include "support/os/files.hpp"
#include "support/text.hpp"

namespace koine::deployment {
namespace {

using Code = Error::Code;
using testing::check_error;

void check_ranges_and_values(const Program& program, const Queue& queue) {
  // Large enough for several work-items a thread, and ragged; then as slices.
  const int n = program.device().name().starts_with("emulated") ? 1001 : (1 << 22) + 1;
  const Buffer<float> x{queue, testing::counting<float>(n)}, y{queue, n, 1.0F};
  queue.launch(program.kernel("saxpy"), {n}, 2, x, y);
  queue.launch(program.kernel("saxpy"), {2}, 10, x.slice(3), y.slice(1));
  CHECK(queue.read(y.slice(0, 4)) == std::vector<float>{1, 33, 45, 7});
  CHECK(queue.read(y.slice(n - 1))[0] == static_cast<float>(2 * n - 1));

  const Buffer<std::uint64_t> facts{queue, 8};
  queue.launch(program.kernel("shape"), Range{7, 5}.local(4, 2).offset(10, 20), facts);
  CHECK(queue.read(facts) == std::vector<std::uint64_t>{2, 16, 24, 1, 3, 3, 4, 20});

  const struct {
    std::int8_t bias = -1;
    std::int64_t factor = 10;
  } scale;
  const Buffer<int> out{queue, 4};
  queue.launch(program.kernel("sums"), Range{4}.local(4), scale, Buffer<int>{queue, {1, 2, 3, 4}},
               Local<int>{4}, Local<int>{4}, out);
  CHECK(queue.read(out) == std::vector{39, 69, 89, 99});
}

/// Runs every kernel of kept/features.cl.
void check_features(const Program& program) {
  const Queue queue{program.device()};
  check_ranges_and_values(program, queue);

  const Buffer<int> out{queue, 4, 0};
  std::string printed;
  queue.print_to([&](std::string_view text) { printed += text; });
  queue.launch(program.kernel("count"), {1}, out);
  queue.launch(program.kernel("count"), {1}, out);
  CHECK(queue.read(out)[0] == 42);
  CHECK(printed == "call 41 0.500000,2.000000\ncall 42 0.500000,2.000000\n");

  const Pipe<int> first{queue, 4}, second{queue, 4};
  queue.write(first, std::vector{5});
  queue.launch(program.kernel("forward"), {2}, first, second);
  CHECK(queue.read(second) == std::vector{15});

  const Image image{
      queue, {.format = ImageFormat::named("r_float32"), .width = 2}, std::vector{1.0F, 2.0F}};
  const Buffer<float> samples{queue, 2};
  queue.launch(program.kernel("sample"), {1}, image, Sampler{.filter = Sampler::Filter::linear},
               samples);
  CHECK(queue.read(samples) == std::vector{1.5F, 21.0F});

  queue.launch(program.kernel("parent"), {1}, DeviceQueue{}, out);
  CHECK(queue.read(out) == std::vector{204, 101, 102, 103});

  queue.launch(program.kernel("store"), {1}, out, 7 - 5);
  CHECK(queue.read(out)[2] == 1);
  queue.launch(program.kernel("store"), {1}, Buffer<int>{queue, 8}, 7);
  check_error(Code::failed_check, {"features.cl:", "index != 7"}, [&] { queue.wait(); });
}

void check_catches_overrun(const Program& program) {
  const Queue queue{program.device()};
  queue.launch(program.kernel("store"), {1}, Buffer<int>{queue, 4}, 5);
  check_error(Code::failed_check, {"features.cl:", "out"}, [&] { queue.wait(); });
}

int first_result(const Program& program) {
  const Queue queue{program.device()};
  const Buffer<int> out{queue, 1};
  queue.launch(program.kernel("k"), {1}, out);
  return queue.read(out)[0];
}

bool has_code(const Binary& binary, std::string_view target, std::string_view format) {
  return std::ranges::any_of(binary.info().codes, [&](const BinaryInfo::Code& code) {
    return code.target == target && code.format == format && code.size > 0;
  });
}

const Source seven{"seven.cl", "kernel void k(global int *out) { *out = 7; }"};

}  // namespace

// They hold real machine code, which the emulated GPUs cannot run.
TEST_SUITE("kept") {
  TEST_CASE("a file of each version runs every feature with no compiler") {
    const WithoutCompilers scope;
    for (const std::uint32_t version : {1U, 2U}) {
      CAPTURE(version);
      const Binary binary =
          Binary::from_file(test_file("kept/version" + std::to_string(version) + ".kbin"));
      CHECK(binary.info().format_version == version);
      CHECK(binary.info().signatures.size() == 8);
      CHECK(has_code(binary, "cuda:sm_90", "cubin"));
      CHECK(has_code(binary, "cuda:compute_90", "PTX"));
      CHECK(has_code(binary, "hip:gfx90a", "AMD code object"));
      CHECK(has_code(binary, "opencl:nvidia", "OpenCL C"));
      check_features(Program::from_binary(Device::select(), binary));
    }
  }

  TEST_CASE("a saved program of version 1 runs, with its driver's binary or without") {
    const Binary binary = Binary::from_file(test_file("kept/version1_saved.kbin"));
    CHECK(has_code(binary, "opencl:cpu", "driver binary"));
    const Device device = Device::select();
    if (device.info().target != "opencl:cpu") return;
    const WithoutCompilers scope;
    CHECK(first_result(Program::from_binary(device, binary)) == 7);
    CHECK(first_result(Program::from_binary(device, binary.without_source())) == 7);
  }

  TEST_CASE("its checks report, whether compiled in or built from its source") {
    const Device device = Device::select();
    const Variable check{"KOINE_CHECK", "bounds"};
    check_catches_overrun(Program::from_file(device, test_file("kept/version1.kbin")));
    if (device.info().target != "opencl:cpu") return;
    const WithoutCompilers scope;
    check_catches_overrun(Program::from_file(device, test_file("kept/version1_checked.kbin")));
  }
}

TEST_SUITE("device") {
  TEST_CASE("a binary that is compiled now runs every feature with no compiler") {
    const Device device = Device::select();
    const Binary binary =
        Binary::compile({Source::from_file(test_file("kept/features.cl"))}, {device.info().target});
    const WithoutCompilers scope;
    check_features(Program::from_binary(device, Binary::from_bytes(binary.bytes())));
  }

  TEST_CASE("a built program is saved with its driver's binary, which is what is loaded") {
    const Device device = Device::select();
    const Binary saved = Program::from_sources(device, {seven}).binary();
    const BinaryInfo::Code& last = saved.info().codes.back();
    CHECK((last.format == "driver binary") == (device.info().backend == "opencl"));
    CHECK(saved.info().sources.empty());
    const WithoutCompilers scope;
    const Program loaded = Program::from_binary(device, saved);
    CHECK(first_result(loaded) == 7);
    CHECK(first_result(Program::from_binary(device, loaded.binary(Keep::code_and_source))) == 7);
    if (last.driver.empty()) return;
    kbin::Contents contents = kbin::decode(as_text(saved.bytes()));
    contents.entries.at(0).module.units.at(0).code = "#error only the driver's binary is left";
    CHECK(first_result(Program::from_source(device, kbin::encode(contents))) == 7);
  }

  TEST_CASE("kept source builds elsewhere, with the includes that it had") {
    const Device device = Device::select();
    std::optional<testing::TemporaryFolder> folder{std::in_place};
    folder->write("shared/once.h", "#pragma once\nenum { once = 1 };");
    folder->write("shared/angled.h", "#include \"once.h\"\n#define A 20");
    const std::string path = folder->write("src/k.cl", R"(
      #include "../shared/once.h"
      #include <angled.h>
      #include "given.h"
      kernel void k(global int *out) { *out = once + A + GIVEN + N + MORE; })");
    const auto options = BuildOptions{"-DN=4000 -DMORE=0"}
                             .include(folder->path() + "/shared")
                             .header("given.h", "#define GIVEN 300");
    const Program built = Program::from_file(device, path, options);
    const Binary saved = built.binary(Keep::code_and_source);
    const Binary source_only =
        Binary::compile({Source::from_file(path)}, {}, options, Keep::code_and_source);
    CHECK(source_only.info().codes.empty());
    CHECK(source_only.info().signatures.at(0).name == "k");

    folder->write("shared/angled.h", "#define A 90");
    const Binary later = built.binary(Keep::code_and_source);
    CHECK(first_result(Program::from_binary(device, later, "-UMORE -DMORE=60000")) == 64321);
    CHECK(first_result(Program::from_binary(device, source_only)) == 4321);
    folder.reset();
    CHECK(first_result(Program::from_binary(device, saved, "-UMORE -DMORE=50000")) == 54321);
  }

  TEST_CASE("units are linked into a binary") {
    const Device device = Device::select();
    const std::vector<Unit> units{
        {{{"a.cl", "int f(void) { return N; }"}}, "-DN=3"},
        {{{"b.cl", "int f(void); kernel void k(global int *p) { *p = f(); }"}}}};
    CHECK(first_result(Program::from_binary(device, Binary::link(units, {device.info().target}))) ==
          3);
    CHECK(first_result(
              Program::from_binary(device, Binary::link(units, {}, Keep::code_and_source))) == 3);
  }

  TEST_CASE("a unit that is exempt from KOINE_CHECK does not exempt the others") {
    const Variable checks{"KOINE_CHECK", "bounds"};
    const Queue queue{Device::select()};
    const Program program = Program::link(
        queue.device(),
        {{{{"exempt.cl", "int one(void) { return 1; }"}}, "-koine-check=none"},
         {{{"k.cl", "int one(void); kernel void k(global int* p) { p[one()] = 1; }"}}}});
    queue.launch(program.kernel("k"), {1}, Buffer<int>{queue, 1});
    check_error(Code::failed_check, {"out-of-bounds write"}, [&] { queue.wait(); });
  }

  TEST_CASE("what a binary was not built with is refused by name, never ignored") {
    const Device device = Device::select();
    const Binary binary = Binary::compile({seven}, {device.info().target}, "-D N=1");
    CHECK(first_result(Program::from_binary(device, binary, "-DN=1 -I somewhere")) == 7);
    check_error(Code::unsupported, {"-DN=2", "--keep-source"},
                [&] { Program::from_binary(device, binary, "-DN=2"); });
    const Binary redefined = Binary::compile({seven}, {device.info().target}, "-DN=1 -w -DN=2");
    check_error(Code::unsupported, {"-DN=1"},
                [&] { Program::from_binary(device, redefined, "-DN=1"); });
    const Variable check{"KOINE_CHECK", "bounds"};
    check_error(Code::unsupported, {"-koine-check=bounds", "KOINE_CHECK"},
                [&] { Program::from_binary(device, binary); });
    CHECK(first_result(Program::from_binary(device, binary, "-koine-check=none")) == 7);
    const Binary exempt = Binary::compile({seven}, {device.info().target}, "-koine-check=none");
    CHECK(first_result(Program::from_binary(device, exempt)) == 7);
  }
}

TEST_SUITE("command") {
  TEST_CASE("compile, inspect and run") {
    const testing::TemporaryFolder folder;
    const std::string source = folder.write("k.cl", seven.text);
    const std::string file = folder.path() + "/k.kbin";
    const Words run{"run", file, "--global", "1", "--arg", "out=0", "--print", "out"};
    REQUIRE(run_koine({"compile", source, "--target", "OpenCL", "-o", file}).exit_status == 0);
    check_says(run_koine({"inspect", file}).output,
               {"format version 2", "k(global int* out)", "opencl:cpu", "opencl:nvidia",
                "needs no double", "source: not kept"});
    check_says(run_koine({"inspect", file, "--json"}).output, {R"("target": "opencl:cpu")"});
    CHECK(run_koine(run, {"KOINE_COMPILER=/nonexistent"}).output == "out = 7\n");

    const std::string good = os::read_file(file);
    CHECK(good.find(seven.text) == std::string::npos);
    REQUIRE(run_koine({"compile", source, "--target", "opencl", "-o", file}).exit_status == 0);
    CHECK(os::read_file(file) == good);
    check_says(run_koine({"check", file}).errors, {"is a .kbin file"});

    SUBCASE("damage") {
      for (const std::size_t size : {good.size() / 2, std::size_t{3}, std::size_t{0}}) {
        folder.write("k.kbin", good.substr(0, size));
        const auto result = run_koine(run);
        CHECK(result.exit_status == 1);
        check_says(result.errors, {file, size == 0 ? "is empty" : "cut short"});
      }
    }
    SUBCASE("one file for two outputs") {
      check_says(
          run_koine({"compile", source, "--target", "opencl", "-o", file, "--header", file}).errors,
          {"two outputs"});
      CHECK(os::read_file(file) == good);
    }
    SUBCASE("a missing target") {
      run_koine({"compile", source, "--target", "opencl:nvidia", "-o", file});
      const auto result = run_koine(run, {"KOINE_DEVICE=0"});
      CHECK(result.exit_status == 1);
      check_says(result.errors, {"no code for opencl:cpu", "only for opencl:nvidia", "--target"});
      run_koine({"compile", source, "--target", "opencl:nvidia", "--keep-source", "-o", file});
      CHECK(run_koine(run).output == "out = 7\n");
      check_says(run_koine(run, {"KOINE_COMPILER=/nonexistent"}).errors,
                 {"no code for opencl:cpu", "Nor can its source be built"});
    }
    SUBCASE("wrong usage loses nothing") {
      CHECK(run_koine({"compile", source, "-o", file}).exit_status == 2);
      CHECK(run_koine({"compile", source, "--target", "metal", "-o", file}).exit_status == 2);
      CHECK(run_koine({"compile", source, "--target", "opencl", "-o", source}).exit_status == 2);
      CHECK(
          run_koine({"compile", source, "--target", "opencl", "--namespace", "a::new", "-o", file})
              .exit_status == 2);
      CHECK(os::read_file(file) == good);
      CHECK(os::read_file(source) == seven.text);
    }
  }
}

}  // namespace koine::deployment
