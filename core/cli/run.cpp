// `koine run`.

#include <ostream>

#include "cli/command.hpp"
#include "cli/kernel_run.hpp"
#include "cli/outputs.hpp"
#include "support/environment.hpp"
#include "support/instance_names.hpp"
#include "support/os/exec.hpp"
#include "support/os/paths.hpp"

namespace koine::cli {
namespace {

Range parse_range(const Invocation& invocation) {
  const auto sizes = [](const std::string& text, const char* flag) {
    return parse_sizes(text, ",", flag);
  };
  try {
    Range range{sizes(invocation.global, "--global")};
    if (!invocation.local.empty()) range = range.local(sizes(invocation.local, "--local"));
    if (!invocation.offset.empty()) range = range.offset(sizes(invocation.offset, "--offset"));
    return range;
  } catch (const Error& error) {
    throw UsageError{error.what()};
  }
}

/// Found out before the kernel runs, which may take long.
void check_can_save(const std::string& path, const std::string& source) {
  check_is_not_source(path, source);
  if (path.ends_with(".cl") || path.ends_with(".clcpp")) refuse_to_overwrite(path);
  const auto file = std::filesystem::absolute(os::path_of(path));
  if (is_directory(file) || !is_directory(file.parent_path())) {
    throw DataError{
        formatted("cannot write {}: it must name a file in a folder that exists", path)};
  }
}

}  // namespace

RunPlan::RunPlan(const Invocation& invocation)
    : invocation{invocation},
      range{parse_range(invocation)},
      arguments{parse_assignments("--arg", invocation.arguments)},
      saves{parse_assignments("--save", invocation.saves)},
      options{invocation.build_options()} {
  for (const auto& [name, path] : saves) check_can_save(path, invocation.file);
  if (!invocation.trace.empty()) check_can_save(invocation.trace, invocation.file);
  source = Source::from_file(os::path_of(invocation.file));
  // Built with the program, an instance has its warnings shown, and may use its variables.
  const bool is_binary = Binary::is_binary(std::as_bytes(std::span{source.text}));
  if (is_instance_name(invocation.kernel) && !is_binary) options.instance(invocation.kernel);
}

KernelRun::KernelRun(const RunPlan& plan, const Device& device)
    : plan_{plan},
      program_{Program::from_sources(device, {plan.source}, plan.options)},
      kernel_{choose_kernel(program_, plan.invocation)},
      queue_{device},
      arguments_{queue_, kernel_.signature(), plan.arguments} {
  for (const std::string& name : plan.invocation.prints)
    arguments_.check_is_output("--print", name);
  for (const auto& [name, path] : plan.saves) arguments_.check_is_output("--save", name, path);
}

void KernelRun::launch(const Range& range, std::ostream& out) const {
  queue_.print_to([&out](std::string_view text) { out << text; });
  queue_.launch(kernel_, range, arguments_.list());
  queue_.wait();
}

void KernelRun::deliver(std::ostream& out) const {
  for (const auto& [name, path] : plan_.saves) arguments_.save(name, path);
  for (const std::string& name : plan_.invocation.prints) {
    const Elements elements = arguments_.read(name);
    out << name << " =";
    elements.print(out);
    out << '\n';
  }
}

void run_kernel(const Invocation& invocation, const Streams& streams) {
  const RunPlan plan{invocation};
  if (!invocation.trace.empty()) os::set_environment("KOINE_TRACE", invocation.trace);
  if (std::ranges::count(invocation.checks, "races") > 0)
    os::set_environment("KOINE_CHECK", environment("KOINE_CHECK").value_or("") + ",races");
  if (is_checking_races()) return find_races(plan, streams);
  if (invocation.compare) return compare_devices(plan, streams);
  const KernelRun run{plan, Device::select(invocation.backend, invocation.device)};
  streams.err << run.warnings();
  run.launch(plan.range, streams.out);
  run.deliver(streams.out);
}

}  // namespace koine::cli
