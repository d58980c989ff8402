// Programs that use the OpenCL device.

#include <koine/koine.h>

#include <koine/koine.hpp>

#include "set_up.hpp"
#include "support/text.hpp"

namespace koine::testing {
namespace {

os::ProcessResult run_command(Words words) {
  words.insert(words.begin(), built("koine.exe"));
  return os::run_process(words, "", patience);
}

constexpr const char* squares =
    "kernel void square(global int* p) { p[get_global_id(0)] *= p[get_global_id(0)]; }";

}  // namespace

TEST_SUITE("device") {
  TEST_CASE("the host's long is the kernel's int") {
    static_assert(sizeof(long) == 4);
    const Queue queue{Device::select("opencl", "")};
    const Program program = Program::from_source(queue.device(), R"(
      kernel void narrow(global int* p, int a) { *p = a; }
      kernel void wide(global long* p, long a) { *p = a << 33; printf("%ld %lx", *p, *p); })");
    const Buffer<long> narrow{queue, std::vector{0L}};
    const Buffer<long long> wide{queue, std::vector{0LL}};
    queue.launch(program.kernel("narrow"), {1}, narrow, -5L);
    CHECK(queue.read(narrow) == std::vector{-5L});
    queue.launch(program.kernel("wide"), {1}, wide, -5L);
    CHECK(queue.read(wide) == std::vector{-5 * (1LL << 33)});
    check_error(Error::Code::invalid_argument, {"long has 8 bytes"},
                [&] { queue.launch(program.kernel("wide"), {1}, narrow, 1); });
  }

  TEST_CASE("the C API takes paths in UTF-8") {
    const TemporaryFolder folder;
    koine_device* device = nullptr;
    REQUIRE(koine_device_select("opencl", "", &device) == 0);
    koine_program* program = nullptr;
    CHECK(koine_program_from_file(device, folder.write(foreign_name + ".cl", squares).c_str(), "",
                                  &program) == 0);
    koine_program_release(program);
  }

  TEST_CASE("the command compiles, runs and saves under foreign names") {
    const TemporaryFolder folder;
    // With its drive's colon.
    const std::string stem =
        os::text_of(absolute(os::path_of(folder.path()) / foreign_name_in_utf16));
    const Variable cache{"KOINE_CACHE_DIR", stem};
    const std::string source = folder.write(foreign_name + ".cl", squares);
    REQUIRE(run_command({"compile", source, "--target", "opencl", "-o", stem + ".kbin"}).errors ==
            "");
    const Variable no_compiler{"KOINE_COMPILER", "absent.exe"};
    const Words run{"run", stem + ".kbin", "--backend", "opencl", "--global",
                    "3",   "--print",      "p",         "--arg"};
    const auto output_with = [&](const Words& more) {
      Words words = run;
      words.insert(words.end(), more.begin(), more.end());
      const os::ProcessResult result = run_command(words);
      return result.output + result.errors;
    };
    CHECK(output_with({"p=iota:3", "--save", "p=" + stem + ".npy"}) == "p = 0 1 4\r\n");
    CHECK(output_with({"p=@" + stem + ".npy"}) == "p = 0 1 16\r\n");
  }

  TEST_CASE("the doctor runs a kernel, and names the DLLs that it looked for") {
    const os::ProcessResult result = run_command({"doctor"});
    INFO(result.output << result.errors);
    CHECK(result.exit_status == 0);
    CHECK(contains(result.output, "a test kernel was built, run and checked"));
    for (const auto& [backend, file] : {std::pair{"cuda", "nvcuda.dll"}, {"hip", "amdhip64"}}) {
      if (std::ranges::count(backend_names(), backend) != 0) CHECK(contains(result.output, file));
    }
  }

  TEST_CASE("koine exec names the platform to the program, and ends with its status") {
    const Variable drivers{"KOINE_OPENCL_DRIVERS", built("koine-test-driver.dll")};
    const os::ProcessResult result =
        run_command({"exec", "--", built("koine-stand-in.exe"), "variable", "OCL_ICD_FILENAMES"});
    INFO(result.errors);
    CHECK(result.output == built("koine-icd.dll"));
    CHECK(result.exit_status == 3);
  }

  TEST_CASE("work in flight is finished at exit, before the threads are killed") {
    const TemporaryFolder folder;
    for (const std::string way : {"return", "exit on a thread"}) {
      const std::string file = folder.path() + '/' + way;
      const Variable trace{"KOINE_TRACE", file};
      const os::ProcessResult result =
          os::run_process(Words{built("koine-ending.exe"), way}, "", patience);
      INFO(way << result.errors);
      CHECK(result.ending() == "exited with status 4");
      CHECK(result.output == "the kernel has finished\r\n");
      CHECK(contains(os::read_file(file), "slow"));
    }
  }

  TEST_CASE("nothing waits under the loader's lock") {
    const os::ProcessResult result =
        os::run_process(Words{built("koine-ending.exe"), "ExitProcess"}, "", patience);
    CHECK(result.ending() == "exited with status 4");
  }

  TEST_CASE("the loss of the compiler is an error that says how") {
    const Variable compiler{"KOINE_COMPILER", built("koine-stand-in.exe")};
    check_error(Error::Code::internal, {"exited with status 3 without an answer"},
                [] { translate({{"k.cl", squares}}, "opencl"); });
  }
}

TEST_SUITE("nvrtc") {
  TEST_CASE("a kernel's long has 64 bits, although NVRTC's has 32") {
    const char* source = R"(
      kernel void k(global ulong2* p, long a) { p->y = mul_hi((ulong)a, 0x123456789ABUL); })";
    const Binary binary = Binary::compile({{"k.cl", source}}, {"cuda:compute_90"});
    const std::string_view ptx = as_text(binary.bytes());
    CHECK(contains(ptx, "mul.hi.u64"));
    CHECK(contains(ptx, std::to_string(0x123456789AB)));
    CHECK(contains(ptx, "st.global.u64"));
    CHECK(contains(ptx, "+8]"));
  }
}

}  // namespace koine::testing
