// Kernels that are built when they are first needed.

#include <atomic>
#include <thread>

#include "set_up.hpp"
#include "support/formatted.hpp"

namespace koine::deployment {
namespace {

constexpr int kernel_count = 8;

/// Kernel `n` adds `n`. Each is long enough not to be built with another for free. The first and
/// the last also give the address of one table.
std::string long_kernels() {
  std::string text = "constant int table[2] = {3, 4};\n";
  for (int n = 0; n < kernel_count; ++n) {
    const std::string name(6000, 'x');
    text += formatted("kernel void add_{0}(global int* {1}) {{ {1}[get_global_id(0)] += {0}; }}\n",
                      n, name);
  }
  return "kernel void first(global ulong* out) { out[0] = (ulong)table_address(); }\n" + text +
         "constant int* table_address(void) { return table; }\n"
         "kernel void last(global ulong* out) { out[1] = (ulong)&table[1]; }\n";
}

class ManyKernels {
 public:
  Program build() const {
    return Program::from_source(device, "constant int* table_address(void);\n" + long_kernels());
  }

  bool adds(const Program& program, int n, std::size_t count = 3) const {
    const Queue queue{device};
    const Buffer<int> values{queue, count, 100};
    queue.launch(program.kernel(formatted("add_{}", n)), {count}, values);
    return queue.read(values) == std::vector(count, 100 + n);
  }

  testing::TemporaryFolder folder;
  Variable cache{"KOINE_CACHE_DIR", folder.path()};
  Device device = Device::select();
};

}  // namespace

TEST_SUITE("emulated") {
  TEST_CASE_FIXTURE(ManyKernels, "the vendor's compiler runs when a kernel is first asked for") {
    const Program program = build();
    CHECK(cache_info().entries == 1);
    CHECK_FALSE(program.vendor_compiler().empty());
    CHECK(adds(program, 0));
    {
      const Variable no_compiler{"KOINE_COMPILER", "/nonexistent"};
      CHECK(adds(program, 0));
      testing::check_error(Error::Code::no_compiler, {"/nonexistent"},
                           [&] { program.kernel("add_5"); });
    }
    CHECK(adds(program, 5));
  }

  TEST_CASE_FIXTURE(ManyKernels,
                    "a variant for large ranges is built for the first, if it can be") {
    // Outside a graph the optimiser builds variants of its own, and no launch waits for those.
    const auto adds_in_graph = [&](const Program& program) {
      constexpr std::size_t large = 1 << 22;
      const Queue queue{device};
      const Buffer<int> values{queue, large, 100};
      queue.run(queue.capture([&] { queue.launch(program.kernel("add_1"), {large}, values); }));
      return queue.read(values) == std::vector(large, 101);
    };
    const std::string source = "kernel void add_1(global int* x) { x[get_global_id(0)] += 1; }";
    const Program unlucky = Program::from_source(device, source);
    CHECK(adds(unlucky, 1));
    const std::uint64_t entries = cache_info().entries;
    {
      const Variable no_compiler{"KOINE_COMPILER", "/nonexistent"};
      CHECK(adds_in_graph(unlucky));
    }
    CHECK(adds_in_graph(Program::from_source(device, source)));
    CHECK(cache_info().entries > entries);
  }
}

TEST_SUITE("device") {
  TEST_CASE_FIXTURE(ManyKernels,
                    "threads ask for kernels, and the next run finds them in any order") {
    const Program program = build();
    std::atomic<int> right = 0;
    {
      std::vector<std::jthread> threads;
      threads.reserve(kernel_count);
      for (int n = 0; n < kernel_count; ++n) {
        threads.emplace_back([&, n] { right += adds(program, n); });
      }
    }
    CHECK(right == kernel_count);

    const std::uint64_t entries = cache_info().entries;
    const Program again = build();
    CHECK(again.was_cached());
    for (int n = kernel_count; n-- > 0;) CHECK(adds(again, n));
    CHECK(cache_info().entries == entries);
  }

  TEST_CASE_FIXTURE(ManyKernels, "a constant table has one address in all kernels") {
    const Program program = build();
    const Queue queue{device};
    const Buffer<std::uint64_t> addresses{queue, 2};
    queue.launch(program.kernel("first"), {1}, addresses);
    queue.launch(program.kernel("last"), {1}, addresses);
    const std::vector<std::uint64_t> found = queue.read(addresses);
    // PoCL gives each kernel a library of its own, and so a copy of the table.
    if (device.info().type == DeviceInfo::Type::gpu) CHECK(found[1] == found[0] + sizeof(int));
    CHECK(found[0] != 0);
  }

  TEST_CASE_FIXTURE(ManyKernels, "a program's binary has the kernels that nobody has asked for") {
    const Program program = build();
    CHECK(adds(program, 3));
    const Binary binary = program.binary();
    const Variable no_compiler{"KOINE_COMPILER", "/nonexistent"};
    const Program loaded = Program::from_binary(device, Binary::from_bytes(binary.bytes()));
    for (int n = 0; n < kernel_count; ++n) CHECK(adds(loaded, n));
  }
}

}  // namespace koine::deployment
