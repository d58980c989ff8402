#include "support/os/exec.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <system_error>
#include <vector>

#include "support/os/fork.hpp"

namespace koine::os {

void set_environment(const char* name, const std::string& value) {
  if ((value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1)) != 0) {
    throw std::system_error{errno, std::generic_category(), std::string{"cannot set "} + name};
  }
}

void fail_at_exit() {
  static std::once_flag once;
  static const Birthplace birthplace;
  std::call_once(once, [] {
    // The C library carries on with the other handlers when one of them calls `exit`.
    ::on_exit(
        [](int status, void*) {
          if (status == EXIT_SUCCESS && !birthplace.is_inherited()) std::exit(EXIT_FAILURE);
        },
        nullptr);
  });
}

void replace_process(std::span<const std::string> command) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  execvp(words.front(), words.data());
  throw std::system_error{errno, std::generic_category(), "cannot run " + command.front()};
}

}  // namespace koine::os
