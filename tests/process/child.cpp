#include "child.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "support/os/files.hpp"

namespace koine::testing {

ChildProcess::ChildProcess(const std::function<int()>& main) {
  const std::string path = folder_.write("errors", "");
  std::fflush(nullptr);
  id_ = ::fork();
  if (id_ != 0) return;
  constexpr unsigned patience = 120;
  ::alarm(patience);
  int status = 99;
  try {
    if (std::freopen(path.c_str(), "w", stderr) != nullptr) status = main();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "uncaught: %s\n", error.what());
  }
  std::exit(status);
}

int ChildProcess::wait() const {
  int status = 0;
  ::waitpid(id_, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

std::string ChildProcess::errors() const { return os::read_file(folder_.path() + "/errors"); }

}  // namespace koine::testing
