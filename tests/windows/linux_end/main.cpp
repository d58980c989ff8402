// koine-linux-end REQUEST REPLY: gives the one file to koine-compiler, and writes its answer to the
// other. ../relay.cpp starts it from under Wine.

#include <iostream>
#include <vector>

#include "support/os/files.hpp"
#include "support/os/helper.hpp"

int main(int argc, char** argv) {
  using namespace koine;
  try {
    const std::vector<std::string> words(argv, argv + argc);
    os::Helper helper{std::vector<std::string>{KOINE_HELPER}};
    const auto result = helper.ask(os::read_file(words.at(1)), std::chrono::minutes{5});
    os::replace_file(words.at(2), {result ? result->output : ""});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
