// `koine run --check races`: Oclgrind stands in for the OpenCL loader, in this process.

#include <iostream>
#include <sstream>

#include "cli/command.hpp"
#include "cli/kernel_run.hpp"
#include "cli/race_report.hpp"
#include "support/os/exec.hpp"
#include "support/os/shared_library.hpp"
#include "support/text.hpp"

namespace koine::cli {
namespace {

Device oclgrind_device() {
  const os::SharedLibrary library{"KOINE_OCLGRIND_LIBRARY",
                                  {"liboclgrind-rt.so", "/usr/lib/oclgrind/liboclgrind-rt.so",
                                   "/usr/lib64/oclgrind/liboclgrind-rt.so"}};
  if (!library) {
    throw DataError{"--check races needs Oclgrind: install the package oclgrind. " +
                    library.explain_absence("Oclgrind")};
  }
  const std::pair<const char*, std::string> settings[]{
      {"KOINE_OPENCL_LIBRARY", library.path()},
      // Oclgrind then knows where each buffer ends.
      {"KOINE_POOL", "0"},
      {"OCLGRIND_DATA_RACES", "1"},
      // It cannot interpret all that its optimiser and inliner make, and they would lose lines. The
      // last word keeps it from counting warnings aloud.
      {"OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -Dalways_inline= -fno-caret-diagnostics"},
      {"OCLGRIND_MAX_ERRORS", "50000"},
      {"OCLGRIND_LOCAL_MEM_SIZE", std::to_string(256 << 10)},
      {"OCLGRIND_GLOBAL_MEM_SIZE", std::to_string(1 << 30)},
      {"OCLGRIND_LOG", ""},
      {"OCLGRIND_QUICK", ""},
  };
  for (const auto& [name, value] : settings) os::set_environment(name, value);
  return Device::select("opencl", "Oclgrind");
}

/// Oclgrind sees no race between two launches, and a short last group would take a second one.
/// If the local size is ours to choose, there are several groups, for races between those.
Range in_one_launch(const Range& range, const Signature& kernel) {
  Range::Sizes local = range.local_size();
  const bool is_chosen = local[0] == 0;
  const auto [x, y, z] = range.global_size();
  std::uint64_t budget = std::clamp<std::uint64_t>(x * y * z / 2, 1, 256);
  for (std::size_t d = 0; d < range.dimensions(); ++d) {
    const std::uint64_t global = range.global_size()[d];
    if (is_chosen && kernel.required_group_size) {
      local[d] = kernel.required_group_size->at(d);
    } else if (is_chosen) {
      for (local[d] = std::clamp<std::uint64_t>(global, 1, budget); global % local[d] != 0;)
        --local[d];
      budget /= local[d];
    }
    if (global % local[d] != 0) {
      throw UsageError{formatted(
          "--check races needs one launch, but this range would be split: the global size {} is no "
          "multiple of the local size {}",
          global, local[d])};
    }
  }
  return range.local(std::span{local}.first(range.dimensions()));
}

/// Takes what is written to `std::cerr`, as Oclgrind's log is, for as long as it lives.
class CapturedErrors {
 public:
  CapturedErrors() = default;
  CapturedErrors(const CapturedErrors&) = delete;
  ~CapturedErrors() { std::cerr.rdbuf(usual_); }

  std::string_view text() const { return captured_.view(); }

 private:
  std::stringbuf captured_;
  std::streambuf* usual_ = std::cerr.rdbuf(&captured_);
};

}  // namespace

void find_races(const RunPlan& plan, const Streams& streams) {
  if (plan.invocation.compare)
    throw UsageError{"--check races runs on Oclgrind alone: leave out --compare"};
  if (!plan.invocation.backend.empty() || !plan.invocation.device.empty()) {
    streams.err << "koine: --check races runs on Oclgrind, whatever --backend and --device say\n";
  }
  const KernelRun run{plan, oclgrind_device()};
  streams.err << run.warnings();
  const Range range = in_one_launch(plan.range, run.kernel().signature());
  const std::string errors = [&] {
    const CapturedErrors log;
    run.launch(range, streams.out);
    return explain_oclgrind_log(log.text(), run.kernel().name());
  }();
  if (!errors.empty()) throw Error{Error::Code::failed_check, errors};
  run.deliver(streams.out);
}

}  // namespace koine::cli
