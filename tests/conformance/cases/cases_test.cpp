#include <sstream>

#include "cli/command.hpp"
#include "harness/conformance.hpp"
#include "harness/rig.hpp"
#include "kernels/support/embedded.hpp"

namespace koine::conformance {
namespace {

void check_case(const std::string& name, std::string_view text) {
  const testing::TemporaryFolder folder;
  std::vector<std::string> words{
      "run",       folder.write(name, text), "--kernel", "k",
      "--backend", device().info().backend,  "--device", std::to_string(device().info().index)};
  std::string expected;
  std::istringstream lines{std::string{text}};
  for (std::string line; std::getline(lines, line);) {
    std::istringstream fields{line};
    std::string word;
    fields >> word >> word;
    if (line.starts_with("// run: ")) {
      while (fields >> word) words.push_back(word);
    } else if (line.starts_with("// expect: ")) {
      fields >> word;
      words.insert(words.end(), {"--print", word});
      expected += line.substr(line.find(": ") + 2) + '\n';
    }
  }

  std::ostringstream out;
  std::ostringstream errors;
  int status = 0;
  INFO(name);
  compile_elsewhere(std::string{text}, {}, [&] { status = cli::run_command(words, out, errors); });
  INFO(errors.str());
  CHECK(status == 0);
  CHECK(!expected.empty());
  CHECK(out.str() == expected);
}

void check_cases(const std::string& prefix) {
  int count = 0;
  for (const auto& [name, text] : embedded_files()) {
    if (!name.starts_with(prefix)) continue;
    check_case(name, text);
    ++count;
  }
  CHECK(count > 0);
}

}  // namespace

TEST_SUITE("cases") {
  TEST_CASE("the traps of OpenCL C 1.2") {
    SKIP_UNLESS(device().info().has_fp64, "the device has no doubles");
    check_cases("cases/core_");
  }
  TEST_CASE("the traps of OpenCL C 2.0") { check_cases("cases/cl2_"); }
}

}  // namespace koine::conformance
