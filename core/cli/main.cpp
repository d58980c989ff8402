#include <iostream>

#include "cli/command.hpp"
#include "support/os/program.hpp"

int main(int argc, char** argv) {
  // A kernel on the CPU runs in this process.
  koine::os::exit_on_memory_fault(
      "koine: a memory fault ended the run. Most likely the kernel faulted by an access outside "
      "its buffers: --check bounds finds it.\n",
      1);
  return koine::os::with_utf8_terminal([&] {
    return koine::cli::run_command(koine::os::arguments_of(argc, argv), std::cout, std::cerr);
  });
}
