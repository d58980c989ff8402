#include "support/os/exit.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "support/os/windows/win32.hpp"

namespace koine::os {
namespace {

/// It exists from the start, because `atexit` would wait for the lock that `exit` holds.
struct Verdict {
  std::atomic<bool> has_failed = false;

  ~Verdict() {
    if (!has_failed) return;
    std::fflush(nullptr);
    end_process(EXIT_FAILURE);
  }
} verdict;

}  // namespace

// A DLL's own `atexit` waits until the DLL is unloaded, when the other threads are dead and the
// loader's lock is held. The program's `exit` runs the list of its C library before that, so the
// handler goes there. A program that has its C library linked in statically cannot be reached.
void call_at_exit(void (*handler)()) {
  static std::once_flag registered;
  std::call_once(registered, [handler] {
    using Register = int(void (*)());
    for (Register* add : {exported_by<Register>(L"ucrtbase.dll", "_crt_atexit"),
                          exported_by<Register>(L"ucrtbased.dll", "_crt_atexit"),
                          exported_by<Register>(L"msvcrt.dll", "atexit")}) {
      if (add != nullptr) add(handler);
    }
  });
}

bool have_threads_been_killed() {
  static auto* const ask = exported_by<BOOLEAN NTAPI()>(L"ntdll.dll", "RtlDllShutdownInProgress");
  return ask != nullptr && ask() != 0;
}

std::optional<std::chrono::seconds> longest_wait_at_exit() { return std::chrono::seconds{5}; }

void fail_at_exit() { verdict.has_failed = true; }

}  // namespace koine::os
