#include <doctest/doctest.h>

#include <iostream>

#include "harness/rig.hpp"
#include "support/environment.hpp"

namespace {

using koine::Device;
using koine::conformance::Rig;

constexpr int wrong_usage = 2;
constexpr int all_skipped = 77;

constexpr std::string_view usage = R"(Usage: koine-conformance [OPTION]...
Runs the conformance suite on every device found, and ends with a table of features by device.

  --backend NAME        only this back end's devices (or KOINE_BACKEND)
  --device NUMBER|NAME  only this device (or KOINE_DEVICE)
  --expect NAME         fail, rather than skip, if this back end has no device; repeatable
  --compile-for TARGET  also compile every kernel for a target such as hip:gfx90a; repeatable
  --save-sources FOLDER also save each program's source and options there
  -ts=FEATURE, -tc=TEST and doctest's other options (see --dt-help) choose tests.

Exit status: 0 all passed, 1 a failure, 2 wrong usage, 77 no device to run on.
)";

struct Request {
  std::string backend = koine::environment("KOINE_BACKEND").value_or("");
  std::string device = koine::environment("KOINE_DEVICE").value_or("");
  std::vector<std::string> expected_backends;
  std::vector<std::string> extra_targets;
  std::string source_folder;
  std::vector<const char*> doctest_words;
  bool wants_help = false;
};

/// doctest takes the words that it knows and ignores the rest, so only ours are picked out here.
Request parse(std::span<char*> words) {
  Request request;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string word = words[i];
    const std::string flag = word.substr(0, word.find('='));
    const auto value = [&]() -> std::string {
      if (flag != word) return word.substr(flag.size() + 1);
      if (++i == words.size()) throw std::invalid_argument{flag + " needs a value"};
      return words[i];
    };
    if (flag == "--backend") {
      request.backend = value();
    } else if (flag == "--device") {
      request.device = value();
    } else if (flag == "--expect") {
      request.expected_backends.push_back(value());
    } else if (flag == "--compile-for") {
      request.extra_targets.push_back(value());
    } else if (flag == "--save-sources") {
      request.source_folder = value();
    } else if (flag == "--help" || flag == "-h") {
      request.wants_help = true;
    } else if (word.starts_with('-')) {
      request.doctest_words.push_back(words[i]);
    } else {
      throw std::invalid_argument{"unexpected argument " + word};
    }
  }
  return request;
}

std::vector<Device> devices_for(const Request& request) {
  for (const std::string& name : request.expected_backends) {
    const koine::BackendInfo& backend = koine::backend_info(name);
    if (backend.devices.empty()) {
      throw std::runtime_error{"a " + name + " device was expected: " + backend.problem};
    }
  }
  if (!request.device.empty()) return {Device::select(request.backend, request.device)};
  return Device::all(request.backend);
}

void report_absent_backends(const Request& request) {
  for (const std::string& name :
       request.backend.empty() ? koine::backend_names() : std::vector{request.backend}) {
    const koine::BackendInfo& backend = koine::backend_info(name);
    if (backend.devices.empty()) std::cout << name << ": skipped: " << backend.problem << '\n';
  }
}

int run(const Request& request) {
  std::vector<Rig> rigs;
  for (const Device& device : devices_for(request)) rigs.push_back({device});
  // One device's kernels stand for all.
  if (!rigs.empty()) {
    rigs.front().extra_targets = request.extra_targets;
    rigs.front().source_folder = request.source_folder;
  }

  bool failed = false;
  for (Rig& rig : rigs) {
    std::cout << "Testing " << rig.device.info().backend << ": " << rig.device.name() << '\n'
              << std::flush;
    Rig::current = &rig;
    doctest::Context context{static_cast<int>(request.doctest_words.size()),
                             request.doctest_words.data()};
    context.setOption("no-intro", true);
    failed |= context.run() != 0;
    if (context.shouldExit()) return 0;
    rig.programs.clear();
  }
  std::cout << '\n' << table_of(rigs);
  report_absent_backends(request);
  if (rigs.empty()) return all_skipped;
  return failed ? 1 : 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const Request request = parse({argv, argv + argc});
    if (!request.wants_help) return run(request);
    std::cout << usage;
    return 0;
  } catch (const std::invalid_argument& mistake) {
    std::cerr << mistake.what() << "\n\n" << usage;
    return wrong_usage;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
