#include "runtime/base/shutdown.hpp"

#include <atomic>
#include <mutex>
#include <thread>

#include "runtime/base/trace.hpp"
#include "support/os/exit.hpp"
#include "support/os/fork.hpp"
#include "support/os/thread.hpp"

namespace koine {
namespace {

std::atomic<bool> shutdown_has_begun = false;
std::atomic<void (*)() noexcept> finish_work = nullptr;

/// A child of `fork` inherits its parent's count, but not the threads that would lower it.
std::atomic<int> delays = 0;
std::atomic<int> delayed_process = 0;

void await_delays() {
  const auto start = std::chrono::steady_clock::now();
  const auto limit = os::longest_wait_at_exit();
  while (delays > 0 && delayed_process == os::process_id()) {
    if (limit && std::chrono::steady_clock::now() - start > *limit) return;
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
}

void begin_shutdown() {
  if (is_shutting_down()) return;
  if (const auto finish = finish_work.load()) finish();
  detail::trace::finish();
  shutdown_has_begun = true;
  await_delays();
}

}  // namespace

void prepare_for_shutdown() {
  if (!shutdown_has_begun) os::call_at_exit(begin_shutdown);
}

void finish_work_at_shutdown(void (*finish)() noexcept) {
  finish_work = finish;
  prepare_for_shutdown();
}

bool is_shutting_down() { return shutdown_has_begun || os::have_threads_been_killed(); }

ShutdownDelay::ShutdownDelay() {
  const std::lock_guard lock{os::table_mutex()};
  if (delayed_process.exchange(os::process_id()) != os::process_id()) delays = 0;
  ++delays;
}

ShutdownDelay::~ShutdownDelay() { --delays; }

}  // namespace koine
