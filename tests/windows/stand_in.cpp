// A program for the tests to start. Its first word says what it does. As a `helper` it is made like
// koine-compiler, and each request says what it does.

#include <cstdio>
#include <forward_list>

#include "support/environment.hpp"
#include "support/formatted.hpp"
#include "support/os/confinement.hpp"
#include "support/os/files.hpp"
#include "support/os/program.hpp"
#include "support/os/serve_requests.hpp"
#include "support/os/thread.hpp"
#include "support/os/windows/win32.hpp"
#include "support/text.hpp"

namespace koine {
namespace {

volatile bool goes_on = true;

int recurse(const volatile char* outer) {
  const volatile char frame[256]{*outer};
  return goes_on ? recurse(frame) + frame[0] : 0;
}

/// Gives its number.
DWORD start_sleeper() {
  std::wstring line = os::widened(formatted("\"{}\" sleep", os::own_binary_path()));
  STARTUPINFOW settings{sizeof settings};
  PROCESS_INFORMATION started{};
  ::CreateProcessW(nullptr, line.data(), nullptr, nullptr, FALSE, DETACHED_PROCESS, nullptr,
                   nullptr, &settings, &started);
  return started.dwProcessId;
}

std::string obey(const std::string& request, os::Confinement& confinement) {
  confinement.limit({std::chrono::seconds{request == "spin" ? 1 : 60}, 200U << 20},
                    {"out of time", "out of memory", "out of stack"});
  std::forward_list<std::string> blocks;
  while (request == "spin" && goes_on) {
  }
  for (int i = 0; request == "grow" && i < 2000; ++i, ::Sleep(1))
    blocks.emplace_front(1U << 20, 'x');
  if (request == "recurse") recurse("");
  if (request == "crash") ::RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, nullptr);
  if (request == "vanish") os::end_process(7);
  if (request == "chatter") {
    std::puts("noise");
    std::fflush(stdout);
  }
  if (request == "hang") {
    os::write_all(::GetStdHandle(STD_ERROR_HANDLE), std::to_string(start_sleeper()));
    ::Sleep(INFINITE);
  }
  if (request.starts_with("read ")) return os::read_file(request.substr(5));
  return request;
}

[[noreturn]] void be_helper(const std::string& manner) {
  const auto prepare = [&] {
    if (manner.starts_with("tell "))
      os::replace_file(manner.substr(5), {std::to_string(os::process_id())});
    if (manner != "broken") return;
    os::write_all(::GetStdHandle(STD_ERROR_HANDLE), "no vendor");
    os::end_process(9);
  };
  os::serve_requests(prepare,
                     std::chrono::milliseconds{manner.ends_with("impatient") ? 100 : 600'000});
  const std::string request = os::Confinement::read_request();
  os::Confinement::run(4U << 20, [&](os::Confinement& limits) { return obey(request, limits); });
}

}  // namespace
}  // namespace koine

int main(int argc, char** argv) {
  using namespace koine;
  const std::vector<std::string> words = os::arguments_of(argc, argv);
  const std::string mode = words.empty() ? "" : words.front();
  const HANDLE output = ::GetStdHandle(STD_OUTPUT_HANDLE);
  if (mode == "helper") be_helper(words.at(1));
  if (mode == "sleep") ::Sleep(600'000);
  if (mode == "words") os::write_all(output, joined(words, "|"));
  if (mode == "variable") os::write_all(output, environment(words.at(1).c_str()).value_or(""));
  if (mode == "copy") {
    const std::string input = os::Confinement::read_request();
    os::write_all(::GetStdHandle(STD_ERROR_HANDLE), input);
    os::write_all(output, input);
  }
  return 3;
}
