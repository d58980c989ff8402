#include "support/os/exec.hpp"

#include <cstdio>
#include <cstdlib>

#include "support/environment.hpp"
#include "support/os/paths.hpp"
#include "support/os/windows/child.hpp"

namespace koine::os {

void set_environment(const char* name, const std::string& value) {
  // This sets the C library's copy and the system's.
  if (const int error = ::_wputenv_s(widened(name).c_str(), widened(value).c_str())) {
    throw std::system_error{error, std::generic_category(), std::string{"cannot set "} + name};
  }
}

void let_programs_load(const std::string& library) {
  set_environment("PATH",
                  text_of(path_of(library).parent_path()) + ';' + environment("PATH").value_or(""));
}

void replace_process(std::span<const std::string> command) {
  std::fflush(nullptr);
  restore_terminal();
  const Job job{command,
                Job::Kind::ordinary,
                {::GetStdHandle(STD_INPUT_HANDLE), ::GetStdHandle(STD_OUTPUT_HANDLE),
                 ::GetStdHandle(STD_ERROR_HANDLE)}};
  // Ctrl+C is for the program to answer.
  ::SetConsoleCtrlHandler(nullptr, TRUE);
  end_process(job.await_status());
}

}  // namespace koine::os
