// Checks, comparisons, the debugger and the editor's settings. docs/debugging.md, which is run as a
// test too, has the plainest case of each.

#include <cstdlib>
#include <filesystem>
#include <thread>

#include "shell.hpp"
#include "support/formatted.hpp"
#include "support/os/files.hpp"

namespace koine {
namespace {

constexpr std::string_view racing_kernels = R"(kernel void neighbours(global int* x) {
    local ushort tile[8];
    vstore_half(1.0f, get_local_id(0), (local half*)tile);
    x[get_global_id(0)] = vload_half((get_local_id(0) + 1) % 8, (local half*)tile);
  }
  kernel void some(global int* x) {
    if (get_local_id(0) < 2) x[get_global_id(0)] = work_group_reduce_add(1);
  }
  kernel void mixed(global int* x) {
    atomic_inc(x);
    x[1 + get_global_id(0)] = *x;
  }
  kernel void correct(global int* x, global atomic_float* f, write_only pipe int p, write_only image2d_t image) {
    local int tile[8];
    int i = get_global_id(0), n = work_group_scan_inclusive_add(1);
    event_t copied = async_work_group_copy(tile, x + 8 * get_group_id(0), 8, 0);
    wait_group_events(1, &copied);
    for (int k = 0; k < 2; ++k) n += work_group_reduce_max(n) + work_group_broadcast(n, 1) + work_group_any(n);
    x[i] = n + tile[7 - get_local_id(0)] + sub_group_reduce_add(1);
    atomic_fetch_add(f, 1.0f);
    atomic_store(f + 1, atomic_load(f));
    reserve_id_t room = reserve_write_pipe(p, 1);
    write_pipe(p, room, 0, &n);
    commit_write_pipe(p, room);
    write_imagef(image, (int2)(i, 0), 1.0f);
    printf("%d", get_pipe_num_packets(p) >= 0);
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ x[i] += 1; });
  })";

bool says(const std::string& text, std::string_view words) {
  INFO(text);
  return text.find(words) != std::string::npos;
}

/// What `koine check` says of a kernel with this body, which begins on line 2.
std::string warnings_on(const std::string& body) {
  const Shell shell{
      "void meet(int n) { if (n) barrier(CLK_LOCAL_MEM_FENCE); }  kernel void k(global int* x, "
      "int n, local int* t) { int id = get_local_id(0), i;\n" +
      body + "}"};
  const os::ProcessResult result = shell.koine("check %/k.cl");
  CHECK(result.exit_status == 0);
  return result.errors;
}

}  // namespace

TEST_CASE("races are not invented where the checker's driver is wrong") {
  const Shell shell{R"(typedef struct { int none[0], open[]; } List;
  kernel void k(global int* out, int n) {
    const int2 at = clamp((int2)(get_global_id(0), get_global_id(1)), 0, n - 1);
    ((global List*)out)->open[at.y * n + at.x] = convert_int_rtp(at.y + 0.25f);
  })"};
  const os::ProcessResult result =
      shell.koine("run %/k.cl --check races --global 2,2 --arg out=zeros:4 --arg n=2 --print out");
  CHECK(result.errors == "");
  CHECK(result.output == "out = 1 1 2 2\n");
}

TEST_CASE("races and divergence within built-ins are shown at the user's lines") {
  const Shell shell{racing_kernels};
  const std::string run =
      "run %/k.cl --check races --global 16 --local 8 --arg x=zeros:17 --kernel ";
  shell.refuses(1, run + "neighbours", "k.cl:4: error: data race");
  shell.refuses(1, run + "neighbours", "k.cl:3: note");
  shell.refuses(1, run + "some",
                "k.cl:7: error: divergent barrier in kernel 'some': only 2 of the 8");
  shell.refuses(1, run + "mixed", "k.cl:11: error: data race");
  shell.refuses(2, "run %/k.cl --check races --global 9 --local 8 --arg x=zeros:17 --kernel some",
                "would be split");

  const os::ProcessResult correct =
      shell.koine(run + "correct --arg f=0,0 --arg p=pipe:16 --arg image=image:16x1:r_unorm8");
  CHECK(correct.errors == "");
  CHECK(correct.output == std::string(16, '1'));
  CHECK(correct.exit_status == 0);
}

TEST_CASE("races between groups are found with no local size, as are parted ways and overruns") {
  const Shell shell{R"(kernel void last(global int* x) { x[get_global_id(0)] = *x + 1; }
    kernel void parted(global int* x) {
      if (get_local_id(0) < 2) { barrier(CLK_LOCAL_MEM_FENCE); x[get_global_id(0)] = 1; }
      else barrier(CLK_LOCAL_MEM_FENCE);
    }
    kernel void scan(global int* x) {
      x[1 + get_global_id(0)] = 1;
      barrier(CLK_GLOBAL_MEM_FENCE);
      if (get_global_id(0) == 0) *x = x[get_global_size(0)];
    }
    kernel void over(global int* x) { x[get_global_id(0) + 2] = 1; })"};
  const std::string run = "run %/k.cl --check races --global 16 --arg x=zeros:17 --kernel ";
  shell.refuses(1, run + "scan", "a barrier only joins the work-items of one group");
  shell.refuses(1, run + "parted", "k.cl:4: error: divergent barrier");
  shell.refuses(1, run + "parted", "k.cl:3: note: the others wait here");
  shell.refuses(1, run + "over", "k.cl:11: error: out-of-bounds write");
  shell.refuses(1, run + "over --check bounds", "write of 'x' at index 17");
  shell.refuses(1, run + "last --check bounds,races", "k.cl:1: error: data race");
}

TEST_CASE("KOINE_CHECK and KOINE_DEBUG need no rebuild") {
  const Shell shell{"kernel void k(global int* x) { x[get_global_id(0)] = 1; }"};
  const std::string run = "run %/k.cl --backend opencl --global 3 --arg x=zeros:2";
  ::setenv("KOINE_DEBUG", "1", 1);
  ::setenv("KOINE_CHECK", "Bounds", 1);
  shell.refuses(1, run, "k.cl:1: error: out-of-bounds write of 'x' at index 2");
  ::setenv("KOINE_CHECK", "everything", 1);
  shell.refuses(2, run, "KOINE_CHECK is 'everything'");
  ::unsetenv("KOINE_CHECK");
  // A file that was built without -g is refused only while KOINE_DEBUG is on.
  REQUIRE(shell.koine("compile %/k.cl --target opencl:cpu -o %/k.kbin").exit_status == 0);
  const std::string run_binary = "run %/k.kbin --backend opencl --global 1 --arg x=0";
  shell.refuses(1, run_binary, "KOINE_DEBUG");
  ::setenv("KOINE_DEBUG", "Off", 1);
  CHECK(shell.koine(run_binary).exit_status == 0);
  ::unsetenv("KOINE_DEBUG");
}

#ifdef KOINE_WITH_EMULATED_GPUS
TEST_CASE("--compare tells the first index, the count and the largest error") {
  // Only the CPU has sub-groups of one.
  const Shell shell{R"(kernel void k(global float* x, global const int* steps, global int* same) {
    int i = get_global_id(0);
    if (get_max_sub_group_size() == 1) x[i] = as_float(as_int(x[i]) + steps[i]);
    same[i] = i;
  })"};
  const auto compare = [&](const char* tolerance) {
    return os::run_process(
        std::vector<std::string>{KOINE_WITH_EMULATED_GPUS, KOINE_COMMAND, "run", shell.source,
                                 "--compare", tolerance, "--backend=opencl", "--global=4",
                                 "--local=4", "--arg=x=1,2,-3,nan", "--arg=steps=0,1,-5,1",
                                 "--arg=same=zeros:4"},
        "", std::chrono::minutes{5});
  };
  const os::ProcessResult result = compare("--ulps=4");
  CHECK(says(result.output,
             "  x: 2 of 4 elements differ, first at index 1 (2 against 2.0000002); largest error 5 "
             "ULP\n  same: the same"));
  CHECK(result.exit_status == 1);
  CHECK(compare("--ulps=5").exit_status == 0);
  CHECK(compare("--tolerance=1e-6").exit_status == 0);
}

TEST_CASE("an integer division by zero is a fault on no device") {
  const Shell shell{R"(kernel void k(global long* x, global int* done) {
    volatile long wide = LONG_MIN / x[1] + 1 % x[0];
    volatile uchar2 narrow = (uchar2)1 / (uchar2)x[0];
    *done = 1;
  })"};
  const os::ProcessResult result =
      os::run_process(std::vector<std::string>{KOINE_WITH_EMULATED_GPUS, KOINE_COMMAND, "run",
                                               shell.source, "--compare", "--global=1",
                                               "--arg=x=0,-1", "--arg=done=0", "--print=done"},
                      "", std::chrono::minutes{5});
  CHECK(says(result.output, "done = 1"));
  CHECK(result.exit_status == 0);
}
#endif

TEST_CASE("gdb stops in a kernel with barriers, and steps into a helper") {
  const Shell shell{R"(int twice(int value) {
    return 2 * value;
  }
  kernel void k(global int* x) {
    int mine = x[get_global_id(0)];
    barrier(CLK_GLOBAL_MEM_FENCE);
    x[0] = twice(mine);
  })"};
  const std::string debug = "debug %/k.cl --global 2 --arg x=21,4 ";
  CHECK(says(shell.koine(debug + "--gdb=frame").output, "k.cl:5"));
  // Saved again, in a later second than the first run's code.
  std::this_thread::sleep_for(std::chrono::seconds{1});
  std::filesystem::last_write_time(shell.source, std::chrono::file_clock::now());
  const os::ProcessResult second = shell.koine(debug + "--break 7 --gdb=step --gdb=bt");
  const std::string output = second.output + second.errors;
  CHECK_FALSE(says(output, "more recent than executable"));
  CHECK(says(output, "twice (value=21)"));
  CHECK(says(output, "k.cl:7"));

  shell.folder.write("it's.cl", os::read_file(shell.source));
  CHECK(says(shell.koine("debug %/it's.cl --global 1 --arg x=1 --break 2 --gdb=bt").output,
             "it's.cl:2"));
}

TEST_CASE("koine check warns of barriers that only some reach, and of no others") {
  constexpr const char* meet = "barrier(CLK_LOCAL_MEM_FENCE);";
  for (const char* body :
       {"if (id < 4) {}", "if (x[id]) return; {}", "for (i = id; i < n; i += 8) {}",
        "for (;;) {{ {} if (x[id]) break; }}", "i = 0; if (id) i = 1; if (i) {}", "meet(id);",
        "if (id) meet(1);", "switch (id) {{ case 0: {} }}"}) {
    CAPTURE(body);
    CHECK(says(warnings_on(formatted_from(body, fmt::make_format_args(meet))),
               "warning: only some work-items"));
  }
  CHECK(warnings_on(formatted(R"(
    if (get_group_id(0) == n) return;
    if (get_global_id(0) - get_local_id(0) > n || get_global_id(0) / get_local_size(0) > n) return;
    for (i = id; i < n; i += 8) {{ if (x[i]) continue; if (x[i + 1]) break; }}
    for (i = 0; i < n; ++i) {{ if (id < i) t[id] = 1; {0} }}
    if (work_group_any(x[id])) {0}
    while (t[0] < x[get_group_id(0)]) meet(n);)",
                              meet)) == "");
}

TEST_CASE("koine check warns of lock-step and of what some vendor cannot give") {
  CHECK(says(warnings_on("if (id < 32) { t[id] += t[id + 32];\n t[id] += t[id + 16]; }"),
             "k.cl:3:11: warning: this reads what another work-item has written to 't'"));
  CHECK(says(warnings_on("for (i = 16; i > 0; i >>= 1) if (id < i) t[id] += t[id + i];"),
             "lock-step"));
  CHECK(warnings_on("for (i = 16; i > 0; i /= 2) { if (id < i) t[id] += t[id + i]; meet(1); }\n"
                    "if (id < 8) { t[id] += t[id + 8]; t[id] += t[id + 16]; }") == "");
  CHECK(says(warnings_on("t[get_local_id(0)] = 1; *x = t[get_local_id(0) + 1];"), "lock-step"));
  CHECK(warnings_on("t[id] = 1; t[id + 32] = 2; *x = t[id] + t[id + 32];") == "");
  CHECK(warnings_on("if (n) t[id] = 1; else *x = t[id + 1];") == "");
  CHECK(says(warnings_on("if (n) t[id] = 1; else *x = 1; *x = t[id + 1];"), "lock-step"));
  CHECK(says(warnings_on("local int big[8193];"), "32772 bytes of local memory"));
  CHECK(warnings_on("local int big[8192];") == "");
  const Shell shell{"__attribute__((reqd_work_group_size(X, 1, Z))) kernel void k(void) {}"};
  shell.refuses(0, "check %/k.cl -DX=2048 -DZ=1", "1024 work-items at most");
  shell.refuses(1, "check %/k.cl -DX=16 -DZ=128 --options=-Werror", "error: 'k' requires");
  CHECK(shell.koine("check %/k.cl -DX=1 -DZ=128 --options=-Werror").exit_status == 0);
}

TEST_CASE("clangd's settings give completion and no false errors") {
  const Shell shell{std::string{racing_kernels} + "\nvoid f(double x) { assert(x > 0); }"};
  shell.folder.write(".clangd", os::read_file(KOINE_SOURCE_FOLDER "/editors/clangd.yaml"));
  shell.folder.write("compile_flags.txt", "-xc++\n-std=c++20\n");
  const auto clangd = [](std::vector<std::string> words, const std::string& input = "") {
    words.insert(words.begin(), KOINE_CLANGD);
    return os::run_process(words, input, std::chrono::minutes{5});
  };
  const auto check = [&](const std::string& file) {
    return clangd({"--check=" + file, "--check-locations=false"});
  };
  CHECK(says(check(shell.source).errors, "All checks completed, 0 errors"));
  CHECK(says(check(shell.folder.write("bad.cl", "void f(void) { g(); }")).errors, "1 errors"));

  const std::string file = formatted(R"("uri":"file://{}")", shell.source);
  const std::string session = formatted(
      R"({{"jsonrpc":"2.0","id":0,"method":"initialize","params":{{"capabilities":{{}}}}}}
---
{{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{{"textDocument":{{{0},"languageId":"c","text":"void f(void) {{ get_glo }}"}}}}}}
---
{{"jsonrpc":"2.0","id":1,"method":"textDocument/completion","params":{{"textDocument":{{{0}}},"position":{{"line":0,"character":22}}}}}}
---
)",
      file);
  CHECK(says(clangd({"--sync", "--input-style=delimited"}, session).output, "get_global_id"));
}

}  // namespace koine
