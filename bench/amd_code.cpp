// koine-bench-amd [PROCESSOR]: where nothing can be timed, compares the machine code that hiprtc
// makes of Koine's translation of the benchmark kernels with what it makes of their hand-written
// twins, which are HIP as much as CUDA.

#include <iostream>
#include <map>
#include <sstream>

#include "backend_hip/compiler/target.hpp"
#include "harness/bench.hpp"
#include "support/formatted.hpp"
#include "support/os/process.hpp"

namespace koine::bench {
namespace {

struct Cost {
  int vector_registers = 0;
  int scratch_bytes = 0;
  int instructions = 0;
};

std::istringstream inspect(const std::vector<std::string>& command, const std::string& code) {
  const os::ProcessResult result = os::run_process(command, code, std::chrono::minutes{1});
  require(result.exit_status == 0, command[0] + ": " + result.errors);
  return std::istringstream{result.output};
}

/// By entry point.
std::map<std::string, Cost> costs_of(const compiler::Target& target, const std::string& text,
                                     const compiler::Options& options) {
  const std::string code = target.assemble(text, options).code;

  std::map<std::string, Cost> costs;
  Cost* current = nullptr;
  int scratch_bytes = 0;
  std::istringstream notes = inspect({KOINE_READELF, "--notes", "-"}, code);
  // A kernel's keys come in alphabetical order.
  for (std::string key; notes >> key;) {
    if (key == ".private_segment_fixed_size:") notes >> scratch_bytes;
    if (key == ".symbol:" && notes >> key) current = &costs[key.substr(0, key.rfind('.'))];
    if (key == ".vgpr_count:" && current != nullptr && notes >> current->vector_registers)
      current->scratch_bytes = scratch_bytes;
  }
  std::istringstream listing = inspect({KOINE_OBJDUMP, "--disassemble", "-"}, code);
  for (std::string line; std::getline(listing, line);) {
    const std::size_t name = line.find('<') + 1;
    const bool is_padding = line.starts_with("\ts_nop") || line.starts_with("\ts_code_end");
    if (line.ends_with(">:")) current = &costs[line.substr(name, line.size() - name - 2)];
    if (line.starts_with('\t') && !is_padding && current != nullptr) ++current->instructions;
  }
  return costs;
}

void compare(const compiler::Target& target, const std::string& file) {
  const Translation translation =
      translate({Source::from_file(kernel_path(file + ".cl"))}, target.name);
  const auto ours = costs_of(target, translation.text, {});
  const auto theirs = costs_of(target, Source::from_file(kernel_path(file + ".cu")).text,
                               {.vendor_may_fuse = true});
  for (const Signature& kernel : translation.signatures) {
    // The entry point with one work-item a thread is the same algorithm.
    const Cost& a = ours.at(kernel.name + "_whole");
    const Cost& b = theirs.at(kernel.name);
    const bool meets_target = a.scratch_bytes <= b.scratch_bytes &&
                              10 * a.vector_registers <= 11 * b.vector_registers &&
                              10 * a.instructions <= 11 * b.instructions;
    std::cout << formatted("{:<28}{:>7} /{:>4}{:>9} /{:>4}{:>7} /{:>4}{}\n",
                           file + ": " + kernel.name, a.vector_registers, b.vector_registers,
                           a.instructions, b.instructions, a.scratch_bytes, b.scratch_bytes,
                           meets_target ? "" : "  over 10% more");
  }
}

}  // namespace
}  // namespace koine::bench

int main(int argc, char** argv) {
  try {
    const auto target = koine::backend_hip::describe_target(argc > 1 ? argv[1] : "");
    if (!target || argc > 2) {
      std::cerr << "Usage: koine-bench-amd [PROCESSOR], such as gfx90a\n";
      return 2;
    }
    std::cout << koine::formatted("{:<28}{:>13}{:>15}{:>13}\n", target->name + ", Koine / HIP",
                                  "registers", "instructions", "scratch");
    for (const char* file : {"everyday", "elementwise"}) koine::bench::compare(*target, file);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
