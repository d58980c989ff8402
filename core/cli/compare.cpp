// `koine run --compare`.

#include <ostream>
#include <sstream>

#include "cli/command.hpp"
#include "cli/kernel_run.hpp"
#include "support/difference.hpp"

namespace koine::cli {
namespace {

using Outputs = std::vector<std::pair<std::string, Elements>>;

/// Pipes are left out: the order of their packets is free.
Outputs outputs_of(const KernelRun& run) {
  Outputs outputs;
  for (const Parameter& parameter : run.kernel().signature().parameters) {
    const bool is_output = parameter.kind == Parameter::Kind::image
                               ? parameter.is_written
                               : run.arguments().is_buffer(parameter.name) && !parameter.is_const &&
                                     parameter.kind == Parameter::Kind::global_pointer;
    if (is_output) outputs.emplace_back(parameter.name, run.arguments().read(parameter.name));
  }
  return outputs;
}

/// Gives whether they agree as closely as was asked.
bool show_differences(const Outputs& reference, const Outputs& outputs, const Tolerance& tolerance,
                      std::ostream& out) {
  bool agree = true;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Elements& wanted = reference[i].second;
    const Elements& got = outputs[i].second;
    if (wanted.bytes().size() != got.bytes().size()) {
      throw DataError{formatted("{} has another size on this device", outputs[i].first)};
    }
    const Difference difference =
        difference_between(wanted.layout(), wanted.bytes(), got.bytes(), tolerance);
    out << formatted("  {}: {}\n", outputs[i].first, difference.text());
    agree &= !difference.first_intolerable;
  }
  return agree;
}

}  // namespace

void compare_devices(const RunPlan& plan, const Streams& streams) {
  const Invocation& invocation = plan.invocation;
  std::vector<Device> devices = Device::all();
  const Device first = Device::select(invocation.backend, invocation.device);
  std::ranges::stable_partition(devices, [&](const Device& device) { return device == first; });
  const auto introduce = [&](const Device& device, const char* role) {
    streams.out << formatted("{} {}: {}{}\n", device.info().backend, device.info().index,
                             device.name(), role);
  };

  const Outputs reference = [&] {
    const KernelRun run{plan, first};
    streams.err << run.warnings();
    run.launch(plan.range, streams.out);
    run.deliver(streams.out);
    return outputs_of(run);
  }();
  introduce(first, " (the reference)");
  if (devices.size() == 1) streams.err << "koine: there is no other device to compare it with\n";

  const Tolerance tolerance{invocation.allowed_ulps, invocation.tolerance.value_or(0)};
  std::size_t disagreeing = 0;
  for (const Device& device : std::span{devices}.subspan(1)) {
    introduce(device, "");
    try {
      const KernelRun run{plan, device};
      std::ostringstream printed;
      run.launch(plan.range, printed);
      if (!show_differences(reference, outputs_of(run), tolerance, streams.out)) ++disagreeing;
    } catch (const std::runtime_error& error) {
      streams.out << "  it failed\n";
      streams.err << error.what() << '\n';
      ++disagreeing;
    }
  }
  if (disagreeing != 0) {
    throw DataError{formatted("{} of the {} other devices fail or disagree with the reference",
                              disagreeing, devices.size() - 1)};
  }
}

}  // namespace koine::cli
