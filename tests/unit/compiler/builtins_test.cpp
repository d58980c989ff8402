#include <iostream>

#include "compiler/frontend/frontend.hpp"
#include "compiler/limits.hpp"
#include "sources.hpp"
#include "support/formatted.hpp"

namespace koine {

void compiler::limits::abandon(const Refusal& refusal) {
  std::cerr << refusal.what() << '\n';
  std::abort();
}

namespace testing {
namespace {

/// A kernel that calls every built-in function that Clang declares for this version.
std::string calling_every_builtin(compiler::Standard standard) {
  std::string source;
  for (const char* extension :
       {"fp16", "fp64", "int64_base_atomics", "int64_extended_atomics", "3d_image_writes"}) {
    source += formatted("#pragma OPENCL EXTENSION cl_khr_{} : enable\n", extension);
  }
  // One operand of each type serves all calls. Images and samplers can only be parameters.
  std::map<std::string, std::string> names;
  std::string images;
  std::string variables;
  std::string calls;
  const std::vector<compiler::BuiltinDeclaration> builtins =
      compiler::declared_builtins(standard, KOINE_CLANG_HEADERS);
  REQUIRE(builtins.size() > 9000);
  for (const compiler::BuiltinDeclaration& builtin : builtins) {
    std::string operands;
    for (const std::string& type : builtin.parameter_types) {
      const auto [name, is_new] = names.try_emplace(type, formatted("operand_{}", names.size()));
      const bool is_parameter = mentions(type, "image") || mentions(type, "sampler_t");
      if (is_new && is_parameter) images += formatted(", {} {}", type, name->second);
      if (is_new && !is_parameter) variables += formatted("  {} {};\n", type, name->second);
      operands += (operands.empty() ? "" : ", ") + name->second;
    }
    calls += formatted("  {}({});\n", builtin.name, operands);
  }
  return formatted("{}kernel void k(int unused{}) {{\n{}{}}}\n", source, images, variables, calls);
}

void check_every_builtin(compiler::Standard standard, const char* options,
                         std::initializer_list<std::string> targets) {
  const Source source{"every.cl", calling_every_builtin(standard)};
  const std::vector<std::string> built_in = backend_names();
  for (const std::string& target : targets) {
    if (std::ranges::count(built_in, target.substr(0, target.find(':'))) == 0) continue;
    INFO(target, " with ", options);
    CHECK_NOTHROW(translate({source}, target, options));
  }
}

TEST_CASE("every built-in function that Clang knows exists in each emitted language") {
  check_every_builtin(compiler::Standard::cl3_0, "-w -cl-std=CL3.0", {"cuda:sm_75", "opencl:cpu"});
}

TEST_CASE("the other targets have every built-in function too, and so has OpenCL C 1.2") {
  check_every_builtin(compiler::Standard::cl3_0, "-w -cl-std=CL3.0", {"hip", "opencl:nvidia"});
  check_every_builtin(compiler::Standard::cl1_2, "-w -cl-std=CL1.2",
                      {"cuda:sm_75", "hip", "opencl:cpu", "opencl:nvidia"});
}

}  // namespace
}  // namespace testing
}  // namespace koine
