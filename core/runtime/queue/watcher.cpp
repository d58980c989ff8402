#include "runtime/queue/watcher.hpp"

#include <atomic>
#include <thread>

#include "runtime/timeline/deferred_failures.hpp"
#include "support/os/fork.hpp"

namespace koine::detail {
namespace {

struct WatchingThreads {
  std::atomic<int> count = 0;
  os::Birthplace birthplace;  ///< A child of `fork` has the count, but not the threads.
};

WatchingThreads& watching_threads() {
  static WatchingThreads threads;
  return threads;
}

thread_local bool is_watching_thread = false;

}  // namespace

void Watcher::post(std::function<void()> task) {
  std::list<std::function<void()>> added;
  added.push_back(std::move(task));
  const std::lock_guard lock{mutex_};
  if (!has_thread_) {
    std::thread{[self = shared_from_this()] { self->work(); }}.detach();
    has_thread_ = true;
    ++watching_threads().count;
  }
  tasks_.splice(tasks_.end(), added);
}

void Watcher::work() {
  is_watching_thread = true;
  std::unique_lock lock{mutex_};
  while (!tasks_.empty()) {
    auto task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    try {
      task();
    } catch (...) {
      print_failure(std::current_exception());
    }
    task = nullptr;
    lock.lock();
  }
  has_thread_ = false;
  --watching_threads().count;
}

void Watcher::let_all_finish(std::chrono::milliseconds patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  const int own = is_watching_thread ? 1 : 0;
  const auto& [count, birthplace] = watching_threads();
  if (birthplace.is_inherited()) return;
  while (count > own && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
}

}  // namespace koine::detail
