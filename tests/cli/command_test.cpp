// The `koine` program, on the first OpenCL device.

#include "shell.hpp"
#include "support/os/files.hpp"

namespace koine {
namespace {

constexpr std::string_view command_kernels = R"(
  typedef struct { char tag; float weight; } Item;
  kernel void saxpy(float a, global const float* x, global float* y) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
  }
  kernel void shapes(Item item, int2 pair, global float3* v, global half* h, global int* none) {
    v->z = item.tag + item.weight + pair.y + (none == 0);
  }
  kernel void invert(read_only image2d_t in, sampler_t s, write_only image2d_t out) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, 1 - read_imagef(in, s, at));
  }
  kernel void relay(read_only pipe int in, write_only pipe int out) {
    int packet;
    if (read_pipe(in, &packet) == 0) write_pipe(out, &packet);
  }
  kernel void wild(global int* out) { out[1L << 44] = 1; })";

struct CommandShell : Shell {
  CommandShell() : Shell{command_kernels} {}
};

}  // namespace

TEST_CASE_FIXTURE(CommandShell, "run takes its arguments' types from the signature") {
  CHECK(run("saxpy --global 3 --arg a=2 --arg x=1,2,3 --arg y=1,3,0.1 --print y") ==
        "y = 3 7 6.1\n");
  CHECK(run("shapes --global 1 --arg item=1,0.5 --arg pair=-4 --arg v=iota:2 --arg h=0.1,-65504 "
            "--arg none=null --print v --print h") == "v = 0 1 -1.5 3 4 5\nh = 0.1 -65500\n");
  CHECK(run("relay --global 1 --arg in=7,8 --arg out=pipe:4 --print in --print out") ==
        "in = 8\nout = 7\n");
}

TEST_CASE("a template is run and compiled by its instance's name") {
  const Shell shell{"template <class T> kernel void twice(global T* x) { *x *= 2; }"};
  const std::string launch = " --global 1 --arg x=1.5,2 --print x";
  CHECK(shell.run("twice<float2> --std CLC++2021" + launch) == "x = 3 4\n");
  shell.refuses(2, "run %/k.cl --std clc++2021" + launch, "--kernel 'twice<T>'");
  shell.refuses(2, "check %/k.cl --std CLC++2021 --kernel twice", "lacks a template's arguments");
  CHECK(
      shell
          .koine("compile %/k.cl --std CLC++2021 --kernel twice<float> --target opencl -o %/k.kbin")
          .exit_status == 0);
  CHECK(shell.koine("run %/k.kbin --backend opencl --kernel twice<float>" + launch).output ==
        "x = 3 2\n");
}

TEST_CASE_FIXTURE(CommandShell, "what run saves, it reads back") {
  const std::string x = run(
      "saxpy --global 6 --arg a=1 --arg x=random:2x3 --arg y=zeros:2x3 --print x --save y=%/y.npy");
  CHECK(os::read_file(folder.path() + "/y.npy").find("'shape': (2, 3)") != std::string::npos);
  CHECK(run("saxpy --global 0 --arg a=1 --arg x=@%/y.npy --arg y=null --print x") == x);

  run("invert --global 1,1 --arg in=image:2x1:r_unorm8 --arg s=sampler:nearest "
      "--arg out=image:2x1:r_unorm8 --save out=%/a.png --save out=%/a.npy");
  for (const std::string file : {"a.png", "a.npy:r_unorm8:exact"}) {
    CHECK(run("invert --global 2,1 --arg in=@%/" + file +
              " --arg s=sampler: --arg out=image:2x1:r_float32 --print out") == "out = 0 1\n");
  }
}

TEST_CASE_FIXTURE(CommandShell, "wrong usage gives 2, and a failure 1") {
  const std::string saxpy = run_line + "saxpy --global 1 --arg x=1 --arg y=1";
  refuses(2, "frobnicate", "frobnicate");
  refuses(2, saxpy, "--arg a=");
  refuses(2, saxpy + " --arg a=one", "'one'");
  refuses(2, saxpy + " --arg a=1 --print z", "no such parameter");
  refuses(2, saxpy + " --arg a=1 --local 0", "local size");
  refuses(2, saxpy + " --arg a=1 --options=-koine-check=races", "--check races");
  refuses(2, "compile %/k.cl --target opencl -o %/k.kbin --options=-koine-check=races",
          "--check races");
  refuses(2, saxpy + " --arg a=1 --tolerance 1e-4", "--compare");
  refuses(2, saxpy + " --arg a=1 --compare --tolerance nan", "--tolerance");
  refuses(2, "run %/k.cl --global -1", "--global");
  refuses(2, "translate %/k.cl", "--backend");
  refuses(1, saxpy + " --arg a=@%/k.cl", "no .npy file");
  refuses(1, saxpy + " --arg a=1 --device nonesuch", "nonesuch");
  refuses(1, saxpy + " --arg a=1 --save y=%/no/y.npy", "y.npy");
  refuses(2, saxpy + " --arg a=1 --save y=%/k.cl", "is a source");
  refuses(2, saxpy + " --arg a=1 --trace %/k.cl", "is a source");
  refuses(1, run_line + "wild --global 1 --arg out=1", "faulted");
  folder.write("bad.cl", "kernel void k(void) {\n  oops;\n}");
  refuses(1, "check %/bad.cl", "bad.cl:2:3: error");
}

TEST_CASE_FIXTURE(CommandShell, "the other subcommands answer on standard output") {
  CHECK(koine("--version").output.starts_with("koine 0."));
  CHECK(koine("devices --backend opencl --json").output.find("\"compute_units\"") !=
        std::string::npos);
  CHECK(koine("translate %/k.cl --backend opencl").output.find("saxpy") != std::string::npos);
  CHECK(koine("cache").output.find("entries") != std::string::npos);
  CHECK(koine("check %/k.cl").exit_status == 0);
}

}  // namespace koine
