// `koine check` and `koine translate`.

#include <ostream>

#include "cli/command.hpp"
#include "cli/subcommands.hpp"
#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/instance_names.hpp"
#include "support/os/paths.hpp"
#include "support/text.hpp"

namespace koine::cli {
namespace {

std::string chosen_backend(const Invocation& invocation) {
  return lower_case(!invocation.backend.empty() ? invocation.backend
                                                : environment("KOINE_BACKEND").value_or(""));
}

void check_targets_agree(const Invocation& invocation) {
  for (const std::string& target : invocation.targets) {
    if (!lower_case(target).starts_with(lower_case(invocation.backend))) {
      throw UsageError{formatted("--target {} is not of --backend {}", target, invocation.backend)};
    }
  }
}

}  // namespace

BuildOptions Invocation::build_options() const {
  BuildOptions options{more_options};
  for (const std::string& macro : macros) options.add("-D" + macro);
  for (const std::string& folder : include_folders) options.include(os::path_of(folder));
  for (const std::string& check : checks) options.add("-koine-check=" + check);
  if (debug_info) options.add("-g");
  for (const std::string& name : instances) {
    if (!is_instance_name(name)) {
      throw UsageError{
          formatted("--kernel {} lacks a template's arguments, as in 'axpy<double>'; "
                    "other kernels are always built",
                    name)};
    }
    options.instance(name);
  }
  if (lower_case(standard) == "clc++2021" || lower_case(standard) == "clc++") {
    options.add("-cl-std=CLC++2021");
  } else if (!standard.empty()) {
    const std::string number = standard.substr(lower_case(standard).starts_with("cl") ? 2 : 0);
    if (std::ranges::count(std::array{"1.0", "1.1", "1.2", "2.0", "3.0"}, number) == 0) {
      throw UsageError{
          formatted("--std {} is none of CL1.0, CL1.1, CL1.2, CL2.0, CL3.0, CLC++2021", standard)};
    }
    options.add("-cl-std=CL" + number);
  }
  return options;
}

void check_source(const Invocation& invocation, const Streams& streams) {
  check_targets_agree(invocation);
  Invocation with_warnings = invocation;
  with_warnings.more_options.insert(0, "-Wportability ");
  const BuildOptions options = with_warnings.build_options();
  const std::vector sources{Source::from_file(os::path_of(invocation.file))};
  std::string warnings;
  for (const std::string& target : invocation.targets) warnings = check(sources, target, options);
  if (invocation.targets.empty()) {
    const std::string backend = chosen_backend(invocation);
    warnings =
        translate(sources, backend.empty() ? backend_names().front() : backend, options).warnings;
  }
  streams.err << warnings;
}

void translate_source(const Invocation& invocation, const Streams& streams) {
  check_targets_agree(invocation);
  const std::string target =
      invocation.targets.empty() ? chosen_backend(invocation) : invocation.targets.front();
  if (target.empty() || invocation.targets.size() > 1) {
    throw UsageError{
        formatted("translate needs --backend {} or one --target", joined(backend_names(), "|"))};
  }
  const BuildOptions options = invocation.build_options();
  const Translation translation =
      translate({Source::from_file(os::path_of(invocation.file))}, target, options);
  streams.err << translation.warnings;
  streams.out << translation.text;
}

}  // namespace koine::cli
