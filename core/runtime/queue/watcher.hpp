#pragma once

#include <chrono>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

namespace koine::detail {

/// Runs tasks that wait for a device, in order, on a thread that lasts while there are any.
class Watcher : public std::enable_shared_from_this<Watcher> {
 public:
  /// What the task throws is printed.
  void post(std::function<void()> task);

  /// Gives the tasks of the whole process that long to end.
  static void let_all_finish(std::chrono::milliseconds patience);

 private:
  void work();

  std::mutex mutex_;
  std::list<std::function<void()>> tasks_;
  bool has_thread_ = false;
};

}  // namespace koine::detail
