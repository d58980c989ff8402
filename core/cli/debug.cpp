// `koine debug`: gdb runs `koine run -g` on the CPU.

#include <ostream>

#include "cli/command.hpp"
#include "cli/kernel_run.hpp"
#include "support/instance_names.hpp"
#include "support/os/exec.hpp"
#include "support/os/files.hpp"
#include "support/os/paths.hpp"
#include "support/text.hpp"

namespace koine::cli {
namespace {

Device device_to_debug_on(const Invocation& invocation) {
  if (!invocation.backend.empty() && lower_case(invocation.backend) != "opencl") {
    throw UsageError{
        "koine debug runs on the CPU; on a GPU, give `koine run -g` to cuda-gdb or rocgdb"};
  }
  if (!invocation.device.empty()) return Device::select("opencl", invocation.device);
  for (const Device& device : Device::all("opencl")) {
    if (device.info().allows_host_debugger) return device;
  }
  throw DataError{
      "koine debug needs PoCL's CPU device: install pocl-opencl-icd, or see `koine doctor`"};
}

std::vector<std::string> run_words(const Invocation& invocation, const Device& device) {
  std::vector<std::string> words{os::own_binary_path(), "run", "-g",
                                 "--backend=" + device.info().backend,
                                 formatted("--device={}", device.info().index)};
  const auto add = [&](const char* flag, const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      if (!value.empty()) words.push_back(flag + value);
    }
  };
  add("-D", invocation.macros);
  add("-I", invocation.include_folders);
  add("--std=", {invocation.standard});
  add("--options=", {invocation.more_options});
  add("--kernel=", {invocation.kernel});
  add("--global=", {invocation.global});
  add("--local=", {invocation.local});
  add("--offset=", {invocation.offset});
  add("--arg=", invocation.arguments);
  add("--print=", invocation.prints);
  add("--save=", invocation.saves);
  words.insert(words.end(), {"--", invocation.file});
  return words;
}

/// A place that begins with a number is a line of the kernel's file.
std::vector<std::string> breakpoints_for(const Invocation& invocation, const std::string& kernel) {
  const std::string file = os::text_of(os::path_of(invocation.file).filename());
  // gdb has no way to quote a quote, but takes one within a bare name.
  const std::string before_line = file.find_first_of("'\"") != file.npos
                                      ? file + ':'
                                      : formatted("-source \"{}\" -line ", file);
  std::vector<std::string> places = invocation.breakpoints;
  for (std::string& place : places) {
    if (place.find_first_not_of("0123456789") == place.find(' ')) place.insert(0, before_line);
  }
  if (places.empty()) places.push_back("-qualified " + as_identifier(kernel));
  return places;
}

}  // namespace

void debug_kernel(const Invocation& given, const Streams& streams) {
  Invocation invocation = given;
  invocation.debug_info = true;
  // Whatever is wrong with the source or the arguments is said now, rather than within gdb.
  const RunPlan plan{invocation};
  // With one thread, work-items stop in order.
  for (const char* name : {"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"})
    os::set_environment(name, "1");
  const Device device = device_to_debug_on(invocation);
  const std::string kernel = KernelRun{plan, device}.kernel().name();

  // PoCL's usual way with barriers turns each variable into an array over the group.
  if (translate({plan.source}, device.info().target, plan.options).text.find("barrier(") !=
      std::string::npos)
    os::set_environment("POCL_WORK_GROUP_METHOD", "repl");

  // gdb distrusts code that is older than its source, as cached code is once a file is saved again.
  os::set_environment("POCL_KERNEL_CACHE", "0");

  std::vector<std::string> words{"gdb", "-quiet"};
  if (!invocation.debugger_commands.empty()) words.emplace_back("-batch");
  for (const char* setting :
       {"set debuginfod enabled off", "set print thread-events off", "set breakpoint pending on"}) {
    words.insert(words.end(), {"-iex", setting});
  }
  for (const std::string& place : breakpoints_for(invocation, kernel))
    words.insert(words.end(), {"-ex", "break " + place});
  words.insert(words.end(), {"-ex", "run"});
  for (const std::string& command : invocation.debugger_commands)
    words.insert(words.end(), {"-ex", command});
  words.emplace_back("--args");
  std::ranges::move(run_words(invocation, device), std::back_inserter(words));
  streams.out.flush();
  try {
    os::replace_process(words);
  } catch (const std::system_error& error) {
    throw DataError{formatted("{}; install the package gdb", error.what())};
  }
}

}  // namespace koine::cli
