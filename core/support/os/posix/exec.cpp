#include "support/os/exec.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <vector>

namespace koine::os {

void set_environment(const char* name, const std::string& value) {
  if ((value.empty() ? unsetenv(name) : setenv(name, value.c_str(), 1)) != 0) {
    throw std::system_error{errno, std::generic_category(), std::string{"cannot set "} + name};
  }
}

// Its run path leads to them.
void let_programs_load(const std::string& /*library*/) {}

void replace_process(std::span<const std::string> command) {
  std::vector<char*> words;
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);
  execvp(words.front(), words.data());
  throw std::system_error{errno, std::generic_category(), "cannot run " + command.front()};
}

}  // namespace koine::os
