#include "kernels/support/self_check.hpp"

#include <doctest/doctest.h>

#include <sstream>

#include "kernels/support/embedded.hpp"
#include "support/formatted.hpp"

namespace koine::conformance {
namespace {

constexpr std::size_t memory_size = 4096;

// `report` holds the count of finished work-items, a zero, and then a flag for each line.
constexpr const char* prelude = R"(
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define CHECKS kernel void JOIN(check_, T)(global int *report, global int *memory)
#define zero report[1]
#define EXPECT(...) if (!(__VA_ARGS__)) report[2 + __LINE__] = 1
#define DONE atomic_inc(report)
)";

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  std::istringstream stream{std::string{text}};
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<std::string> types_for(const SelfCheck& check) {
  std::vector<std::string> types = check.types;
  if (!subject().has_fp64 && std::erase(types, "double") != 0) skip("the device has no doubles");
  const auto is_wide = [](const std::string& type) { return type.ends_with("long"); };
  if (check.file.ends_with("atomics.cl") && !subject().has_int64_atomics &&
      std::erase_if(types, is_wide) != 0)
    skip("the device has no 64-bit atomics");
  return types;
}

}  // namespace

KernelSource kernel_file(const std::string& file) {
  return {std::string{embedded_files().at("kernels/" + file)}, "-cl-std=CL3.0"};
}

KernelSource source_of(const SelfCheck& check) {
  const std::string_view text = embedded_files().at("kernels/" + check.file);
  // Variadic macros are standard only from OpenCL C 3.0, but every driver has them.
  KernelSource source{prelude, check.options};
  for (const std::string& type : types_for(check)) {
    source.text +=
        formatted("#define T {}\n#line 1 \"{}\"\n{}\n#undef T\n", type, check.file, text);
  }
  return source;
}

void self_check(const SelfCheck& check) {
  const std::vector<std::string> lines = lines_of(embedded_files().at("kernels/" + check.file));
  const std::vector<std::string> types = types_for(check);
  const KernelSource source = source_of(check);
  for (const std::string& type : types) {
    for (const Range& range : check.ranges) {
      const auto [width, height, depth] = range.global_size();
      INFO(formatted("T = {}, range {} x {} x {}", type, width, height, depth));
      std::vector<int> report(lines.size() + 3);
      std::vector<int> memory(memory_size);
      run(source, "check_" + type, range, report, memory);
      CHECK(report[0] == width * height * depth);
      for (std::size_t i = 0; i < lines.size(); ++i) {
        if (report[i + 3] != 0) FAIL_CHECK(formatted("{}:{}:{}", check.file, i + 1, lines[i]));
      }
    }
  }
}

}  // namespace koine::conformance
