// Machines with several versions of a vendor's toolkit, and the emulator's other kinds of GPU.

#include "set_up.hpp"
#include "support/environment.hpp"
#include "support/os/files.hpp"

namespace koine::deployment {
namespace {

constexpr const char* old_compiler = KOINE_BROKEN_DRIVERS "/libold_compiler.so";

struct Toolkits {
  /// Puts a copy of a library in `root`/lib, and gives `root`.
  std::string install(const std::string& root, const std::string& name,
                      const std::string& library) const {
    folder.write(root + "/lib/" + name, os::read_file(library));
    return folder.path() + '/' + root;
  }

  /// All that it says.
  std::string run(const char* backend, const Words& settings) const {
    const auto result = run_koine(
        {"run", source, "--global=1", "--arg=x=0", "--print=x", "--backend", backend}, settings);
    return result.output + result.errors;
  }

  testing::TemporaryFolder folder;
  std::string source = folder.write("k.cl", "kernel void k(global int* x) { *x = 7; }");
};

}  // namespace

TEST_SUITE("versions.cuda") {
  TEST_CASE("a kept tuning result of format 1 is found by its name, and runs") {
    const Variable folder{"KOINE_TUNING_DIR", test_file("kept/tuning")};
    const Tunable tunable{
        {{"tuned.cl", "#include \"n.h\"\nkernel void k(global int *out) { *out = N * STEP; }"}},
        "k",
        BuildOptions{"-DUNUSED"}.header("n.h", "#define N 7"),
        "small"};
    const Queue queue{Device::select("cuda", "0")};
    const Variant best = remembered_variant(queue.device(), tunable).value();
    CHECK(best.flags() == "-DSTEP=3 --local 1");
    const Program program =
        Program::from_sources(queue.device(), tunable.sources, best.applied_to(tunable.options));
    const Buffer<int> out{queue, 1};
    queue.launch(program.kernel("k"), best.applied_to(Range{1}), out);
    CHECK(queue.read(out) == std::vector{21});
  }

  TEST_CASE_FIXTURE(Toolkits, "an NVRTC that has dropped a GPU gives way to one that has not") {
    const std::string output = folder.path() + "/k.kbin";
    const auto result = run_koine(
        {"compile", source, "--target", "cuda:sm_70", "-o", output},
        {"CUDA_HOME=" +
             install("new", "libnvrtc.so.13", environment("KOINE_NVRTC_LIBRARY").value()),
         "CUDA_PATH=" + install("old", "libnvrtc.so.12", old_compiler), "KOINE_NVRTC_LIBRARY="});
    REQUIRE_MESSAGE(result.exit_status == 0, result.errors);
    check_says(os::read_file(output), {"made by the old compiler"});
  }

  TEST_CASE_FIXTURE(Toolkits, "a driver for CUDA 12 is given the code of NVRTC 12") {
    // Only the stand-in's code runs here, so the other compiler plays the newer one.
    install("both", "libnvrtc.so.13", old_compiler);
    const std::string root =
        install("both", "libnvrtc.so.12", environment("KOINE_NVRTC_LIBRARY").value());
    CHECK(run("cuda", {"CUDA_HOME=" + root, "KOINE_NVRTC_LIBRARY=", "KOINE_EMULATOR_VERSION=12040",
                       "KOINE_REAL_NVRTC_LIBRARY=" + std::string{old_compiler}}) == "x = 7\n");
  }
}

TEST_SUITE("versions.hip") {
  TEST_CASE_FIXTURE(Toolkits, "the runtime and its compiler come from one ROCm") {
    const std::string runtime = environment("KOINE_HIP_LIBRARY").value();
    install("ours", "libhiprtc.so", environment("KOINE_HIPRTC_LIBRARY").value());
    const std::string ours = install("ours", "libamdhip64.so.6", runtime);
    install("other", "libhiprtc.so.7", old_compiler);
    const std::string other = install("other", "libamdhip64.so.7", runtime);
    const auto run_with = [&](Words settings) {
      settings.insert(settings.end(), {"KOINE_HIP_LIBRARY=", "KOINE_HIPRTC_LIBRARY=",
                                       "KOINE_REAL_HIPRTC_LIBRARY=" + std::string{old_compiler}});
      return run("hip", settings);
    };
    CHECK(run_with({"ROCM_PATH=" + ours}) == "x = 7\n");
    check_says(run_with({"ROCM_PATH=" + other}), {"other/lib/libhiprtc.so.7"});
    CHECK(run_with({"ROCM_PATH=" + other, "LD_PRELOAD=" + ours + "/lib/libamdhip64.so.6"}) ==
          "x = 7\n");
  }

  TEST_CASE_FIXTURE(Toolkits, "an integrated GPU is neither the default nor dealt out to a rank") {
    const auto device_for = [&](const std::string& setting) {
      return run_koine({"run", source, "--global=1", "--arg=x=0", "--compare", "--backend=hip"},
                       {"KOINE_EMULATOR_INTEGRATED=0", setting, "OMPI_COMM_WORLD_LOCAL_RANK=0"})
          .output;
    };
    for (const char* choice : {"KOINE_DEVICE=", "KOINE_DEVICE=local-rank"}) {
      check_says(device_for(choice), {"HIP GPU 1 (the reference)"});
    }
  }
}

}  // namespace koine::deployment
