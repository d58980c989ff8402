// What Koine itself costs: launches, graphs, buffers, builds and host memory.

#include <cstdlib>
#include <random>

#include "harness/bench.hpp"
#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/os/files.hpp"
#include "support/os/process.hpp"

namespace koine::bench {
namespace {

constexpr int batch_size = 500;

/// Whether a kernel may be started before the one before it has ended.
enum class Start : std::uint8_t { plain, early };

/// A launch that does next to nothing, by Koine and by the baseline. It counts its own runs.
struct TinyLaunch {
  TinyLaunch(Bench& bench, Start start)
      : kernel{bench.kernel("launches", start == Start::early ? "count_early" : "count_plain")},
        counter{bench.queue, {0}},
        unused{bench.queue, 1},
        baseline_counter{bench.baseline->upload(std::vector{0})},
        baseline{
            std::invoke(start == Start::early ? &Baseline::early_launcher : &Baseline::launcher,
                        *bench.baseline, "launches", kernel.signature().name, Range{1}.local(1),
                        std::vector<Baseline::Value>{baseline_counter, baseline_counter, 1})} {}

  void check(Bench& bench, int runs) const {
    require(bench.queue.read(counter)[0] == runs &&
                bench.baseline->download<int>(baseline_counter, 1)[0] == runs,
            "the number of launches");
  }

  Kernel kernel;
  Buffer<int> counter;
  Buffer<float> unused;
  Baseline::Memory baseline_counter;
  Work baseline;
};

/// Microseconds a launch: until the last call of a batch returns, and until its work is complete.
struct LaunchTimes {
  std::vector<double> in_call;
  std::vector<double> until_complete;

  /// A batch is too short to fill the driver's queue.
  template <class Launch>
  void time_batch(const Launch& launch, const Work& wait) {
    const double calls = seconds_of([&] {
      for (int i = 0; i < batch_size; ++i) launch();
    });
    const double rest = seconds_of(wait);
    in_call.push_back(calls * 1e6 / batch_size);
    until_complete.push_back((calls + rest) * 1e6 / batch_size);
  }
};

void measure_launches(Bench& bench, Start start) {
  constexpr int rounds = 201;
  const TinyLaunch tiny{bench, start};
  LaunchTimes own;
  LaunchTimes bare;
  for (int round = 0; round < rounds; ++round) {
    own.time_batch([&] { bench.queue.launch(tiny.kernel, {1}, tiny.counter, tiny.unused, 1); },
                   [&] { bench.queue.wait(); });
    bare.time_batch(tiny.baseline, [&] { bench.baseline->wait(); });
  }
  tiny.check(bench, rounds * batch_size);
  const std::string name = start == Start::early ? "early-start launch" : "plain launch";
  bench.report({name + ", until complete", "us", median(own.until_complete), bench.baseline->name(),
                median(bare.until_complete)});
  Figure figure{name + ", host time", "us", median(own.in_call), bench.baseline->name(),
                median(bare.in_call)};
  if (bench.is_cuda()) {
    figure.target = "at most 0.2 us more";
    figure.meets_target = figure.koine <= figure.baseline + 0.2;
  }
  bench.report(figure);
}

void measure_each_kind_of_launch(Bench& bench) {
  measure_launches(bench, Start::plain);
  constexpr std::string_view prefix = "cuda:sm_";
  const std::string& target = bench.device.info().target;
  if (target.starts_with(prefix) && std::stoi(target.substr(prefix.size())) >= 90)
    measure_launches(bench, Start::early);
}

void measure_graphs(Bench& bench) {
  constexpr int rounds = 51;
  const TinyLaunch tiny{bench, Start::plain};
  const Graph graph{bench.device};
  for (int i = 0; i < batch_size; ++i) graph.launch(tiny.kernel, {1}, tiny.counter, tiny.unused, 1);
  const Work native = bench.baseline->graph_of([&] {
    for (int i = 0; i < batch_size; ++i) tiny.baseline();
  });
  const auto seconds = race({[&] {
                               bench.queue.run(graph);
                               bench.queue.wait();
                             },
                             [&] {
                               native();
                               bench.baseline->wait();
                             }},
                            rounds);
  tiny.check(bench, (rounds + 1) * batch_size);
  Figure figure{"launch in a graph", "us", seconds[0] * 1e6 / batch_size,
                bench.is_cuda() ? "CUDA graph" : "OpenCL launches", seconds[1] * 1e6 / batch_size};
  if (bench.is_cuda()) {
    figure.target = "at most 1.1 times";
    figure.meets_target = figure.koine <= 1.1 * figure.baseline;
  }
  bench.report(figure);
}

void measure_buffers(Bench& bench) {
  constexpr std::size_t size = 1 << 20;
  const auto seconds = race({[&] {
    for (int i = 0; i < batch_size; ++i) {
      const Buffer<std::byte> buffer{bench.queue, size};
    }
  }});
  const double each = seconds[0] * 1e6 / batch_size;
  bench.report({"make and drop a 1 MiB buffer", "us", each, "", 0, "at most 2 us", each <= 2});
}

void measure_builds(Bench& bench) {
  const Buffer<float> y{bench.queue, 4};
  std::vector<double> cold;
  std::vector<double> warm;
  std::random_device random;
  for (int round = 0; round < 9; ++round) {
    // A constant that no cache, Koine's or a driver's, has seen.
    const unsigned constant = random() % (1U << 24);
    const std::string source = formatted(
        "kernel void k(global float* y, float a) {{ y[get_global_id(0)] = a * {}; }}", constant);
    const Work first_result = [&] {
      bench.queue.launch(Program::from_source(bench.device, source).kernel("k"), {4}, y, 1.0F);
      require(bench.queue.read(y)[3] == static_cast<float>(constant), "a first result");
    };
    cold.push_back(seconds_of(first_result) * 1e3);
    warm.push_back(seconds_of(first_result) * 1e3);
  }
  const auto report = [&](const char* name, double milliseconds, double most) {
    bench.report({name, "ms", milliseconds, "", 0,
                  bench.is_cuda() ? formatted("at most {} ms", most) : "",
                  !bench.is_cuda() || milliseconds <= most});
  };
  report("source to first result, cold", median(cold), 100);
  report("source to first result, cached", median(warm), 2);
}

// Khronos's loader cuts this variable's value into pieces in place, so children would lose drivers.
const std::optional<std::string> icd_files = environment("OCL_ICD_FILENAMES");

void measure_host_memory(Bench& bench) {
  if (icd_files) ::setenv("OCL_ICD_FILENAMES", icd_files->c_str(), 1);
  const DeviceInfo& info = bench.device.info();
  const auto megabytes = [&](const std::string& through) {
    const std::vector command{os::own_binary_path() + "-footprint", through, info.backend,
                              std::to_string(info.index), info.name};
    const os::ProcessResult result = os::run_process(command, "", std::chrono::minutes{2});
    require(!result.output.empty(), "the footprint program " + result.ending() + result.errors);
    return std::stod(result.output) * 1024 / 1e6;
  };
  // A driver that compiles takes much more memory until its own cache has the kernel.
  for (const char* through : {"koine", "bare"}) {
    if (!bench.is_cuda()) megabytes(through);
  }
  Figure figure{"peak host memory", "MB",
                megabytes("koine"), bench.baseline->name(),
                megabytes("bare"),  "at most 10 MB more"};
  figure.meets_target = figure.koine <= figure.baseline + 10;
  bench.report(figure);
}

const Registration launches{"launch", measure_each_kind_of_launch};
const Registration graphs{"graph", measure_graphs};
const Registration buffers{"buffer", measure_buffers};
const Registration builds{"build", measure_builds};
const Registration host_memory{"footprint", measure_host_memory};

}  // namespace
}  // namespace koine::bench
