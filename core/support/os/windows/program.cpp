#include "support/os/program.hpp"

#include "support/os/windows/win32.hpp"

#include <shellapi.h>

#include <algorithm>
#include <atomic>
#include <cstdio>

namespace koine::os {
namespace {

UINT original_code_page = 0;
std::string_view fault_message;
int fault_status = 1;
std::atomic_flag fault_is_reported;

LONG WINAPI report_fault(EXCEPTION_POINTERS* fault) {
  switch (fault->ExceptionRecord->ExceptionCode) {
    case EXCEPTION_ACCESS_VIOLATION:
    case EXCEPTION_IN_PAGE_ERROR:
    case EXCEPTION_STACK_OVERFLOW:
    case EXCEPTION_ILLEGAL_INSTRUCTION:
    case EXCEPTION_BREAKPOINT: break;
    default: return EXCEPTION_CONTINUE_SEARCH;
  }
  // Many work-items may fault at once.
  while (fault_is_reported.test_and_set()) ::Sleep(INFINITE);
  write_all(::GetStdHandle(STD_ERROR_HANDLE), fault_message);
  restore_terminal();
  end_process(fault_status);
}

}  // namespace

// Those of `main` are in the legacy code page, which cannot hold every name.
std::vector<std::string> arguments_of(int /*argc*/, char** /*argv*/) {
  int count = 0;
  wchar_t** words = ::CommandLineToArgvW(::GetCommandLineW(), &count);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) arguments.push_back(narrowed(words[i]));
  ::LocalFree(static_cast<void*>(words));
  return arguments;
}

void restore_terminal() {
  if (original_code_page != 0) ::SetConsoleOutputCP(original_code_page);
}

int with_utf8_terminal(const std::function<int()>& main) {
  const struct Restorer {
    ~Restorer() {
      std::fflush(nullptr);
      restore_terminal();
    }
  } restorer;
  original_code_page = ::GetConsoleOutputCP();
  ::SetConsoleOutputCP(CP_UTF8);
  return main();
}

void exit_on_memory_fault(std::string_view message, int status) {
  fault_message = message;
  fault_status = status;
  ::SetUnhandledExceptionFilter(report_fault);
}

}  // namespace koine::os
