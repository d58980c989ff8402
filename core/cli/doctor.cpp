// `koine doctor`. Each back end is examined by a process of its own, since a broken driver may
// crash or hang.

#include <numeric>
#include <ostream>

#include "cli/command.hpp"
#include "cli/subcommands.hpp"
#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/opencl_drivers.hpp"
#include "support/os/exec.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"
#include "support/os/process.hpp"
#include "support/text.hpp"

namespace koine::cli {
namespace {

constexpr std::string_view works_label = "works";
constexpr std::string_view fails_label = "FAILS";

std::string line_start(std::string_view label) { return formatted("  {:<10}", label); }

/// Each line is flushed, so that it survives a crash in the next step.
void report_line(std::ostream& out, std::string_view label, std::string_view text) {
  out << line_start(label);
  for (const char c : trimmed(text)) out << c << (c == '\n' ? line_start("") : "");
  out << '\n' << std::flush;
}

void run_test_kernel(const Device& device, std::ostream& out) {
  const Queue queue{device};
  std::vector<int> values(100);
  std::iota(values.begin(), values.end(), 0);
  const Buffer<int> buffer{queue, values};
  if (queue.read(buffer) != values) throw DataError{"data does not come back as it was sent"};
  if (!has_compiler()) {
    report_line(out, works_label,
                "data went there and back. No kernel was run: without koine-compiler (whose file "
                "KOINE_COMPILER names, if it is set), Koine runs only .kbin files.");
    return;
  }

  const Program program = Program::from_source(
      device, "kernel void square(global int *p) { p[get_global_id(0)] *= p[get_global_id(0)]; }");
  if (const auto compiler = program.vendor_compiler(); !compiler.empty()) {
    report_line(out, "compiler", os::text_of(compiler));
  }
  queue.launch(program.kernel("square"), {values.size()}, buffer);
  for (int& value : values) value *= value;
  if (queue.read(buffer) != values) throw DataError{"a test kernel gave wrong results"};
  report_line(out, works_label, "a test kernel was built, run and checked");
}

void examine_backend(const std::string& name, std::ostream& out) {
  const BackendInfo& backend = backend_info(name);
  for (const std::string& failure : backend.tried) report_line(out, "tried", failure);
  if (!backend.library.empty()) report_line(out, "library", backend.library);
  if (!backend.problem.empty()) {
    report_line(out, backend.devices.empty() ? "no device" : "problem", backend.problem);
  }
  for (const Device& device : backend.devices) {
    const DeviceInfo& info = device.info();
    report_line(out, formatted("device {}", info.index),
                formatted("{} ({}; {})", info.name, info.target, info.driver_version));
    try {
      run_test_kernel(device, out);
    } catch (const std::exception& error) {
      report_line(out, fails_label, error.what());
    }
  }
}

class Examination {
 public:
  explicit Examination(std::ostream& out) : out_{out} {}

  void examine(const std::string& backend) {
    out_ << '\n' << backend << '\n';
    const auto drivers =
        backend == "opencl" ? chosen_opencl_drivers() : std::vector<OpenclDriver>{};
    for (const auto& [file, library, is_misread] : drivers) {
      report_line(out_, "driver", file.empty() ? library : formatted("{} names {}", file, library));
      if (!is_misread) continue;
      report_line(
          out_, "problem",
          "that file has a BOM, a carriage return or spaces around the name. Koine copes, but the "
          "loader does not, so other OpenCL programs miss this driver: save the name alone.");
    }
    if (examine_apart(backend, "Reinstall it, or choose another back end with KOINE_BACKEND.") ||
        drivers.size() < 2) {
      return;
    }
    // The loader opens every driver, so one has hidden the others.
    for (const auto& [file, library, is_misread] : drivers) {
      out_ << '\n' << backend << ", with only " << library << '\n';
      os::set_environment("KOINE_OPENCL_DRIVERS", library);
      examine_apart(backend, formatted("Reinstall it or remove {}; until then, name the others in "
                                       "KOINE_OPENCL_DRIVERS.",
                                       file.empty() ? library : file));
    }
  }

  void conclude() const {
    out_ << '\n' << std::flush;
    if (failed_ > 0) throw DataError{"the lines that begin FAILS need a cure"};
    if (working_ == 0) throw DataError{"no device was found; the lines above say why"};
    out_ << formatted("{} device{}.\n", working_, working_ == 1 ? " works" : "s work");
  }

 private:
  /// False if the process did not live to the end.
  bool examine_apart(const std::string& backend, std::string_view cure) {
    out_.flush();
    const std::vector<std::string> command{os::own_binary_path(), "doctor", "--in-process",
                                           "--backend", backend};
    const os::ProcessResult result = os::run_process(command, "", std::chrono::minutes{3});
    out_ << result.output;
    working_ += count_lines(result.output, works_label);
    failed_ += count_lines(result.output, fails_label);
    if (!trimmed(result.errors).empty()) report_line(out_, "it said", result.errors);
    // A driver may also call `exit(0)` as it is loaded, which is before the first line.
    if (!result.timed_out && result.signal == 0 && result.exit_status == 0 &&
        !result.output.empty())
      return true;
    report_line(
        out_, fails_label,
        formatted("a driver is broken: the process that used it {}. {}", result.ending(), cure));
    ++failed_;
    return false;
  }

  static int count_lines(const std::string& text, std::string_view label) {
    const std::string start = '\n' + line_start(label);
    int count = 0;
    for (auto at = text.find(start); at != std::string::npos; at = text.find(start, at + 1))
      ++count;
    return count;
  }

  std::ostream& out_;
  int working_ = 0;
  int failed_ = 0;
};

}  // namespace

void diagnose_machine(const Invocation& invocation, const Streams& streams) {
  const std::string only = lower_case(trimmed(
      invocation.backend.empty() ? environment("KOINE_BACKEND").value_or("") : invocation.backend));
  const std::vector<std::string> built_in = backend_names();
  // One that is not built in is refused there, with those that are.
  if (invocation.in_process || (!only.empty() && std::ranges::count(built_in, only) == 0)) {
    examine_backend(only, streams.out);
    return;
  }

  streams.out << formatted("Koine {}, with the back ends {}\n", version(), joined(built_in, ", "));
  const CacheInfo cache = cache_info();
  report_line(streams.out, "cache",
              cache.folder.empty() ? "none: set KOINE_CACHE_DIR to a folder that only you can write"
                                   : os::text_of(cache.folder));
  Examination examination{streams.out};
  for (const std::string& backend : only.empty() ? built_in : std::vector{only}) {
    examination.examine(backend);
  }
  examination.conclude();
}

}  // namespace koine::cli
