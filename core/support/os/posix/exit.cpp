#include "support/os/exit.hpp"

#include <cstdlib>
#include <mutex>

#include "support/os/posix/particulars.hpp"

namespace koine::os {

void call_at_exit(void (*handler)()) {
  static std::once_flag registered;
  std::call_once(registered, [handler] { std::atexit(handler); });
  if (!is_main_thread()) return;
  // `exit` destroys its thread's objects before it runs any handler, even the ones that a driver's
  // compiler registers while kernels run.
  thread_local const struct Watch {
    void (*handler)();
    ~Watch() { handler(); }
  } watch{handler};
}

bool have_threads_been_killed() { return false; }

std::optional<std::chrono::seconds> longest_wait_at_exit() { return std::nullopt; }

}  // namespace koine::os
