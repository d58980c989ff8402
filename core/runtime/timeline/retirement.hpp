#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/timeline/timeline.hpp"

namespace koine::detail {

/// Objects that the program has dropped, but that a device's work may still be using. Callers hold
/// no queue's lock, since releasing one may run the program's code.
class Retirement {
 public:
  explicit Retirement(const backend::Device& device) : device_{device} {}

  /// Keeps `object` until the device's queues have done the work that they have now.
  void add(std::shared_ptr<const void> object);
  void release_finished();

 private:
  /// A command, which is given a marker once the driver has it, in case nothing ever waits for it.
  struct Milestone {
    Use use;
    std::unique_ptr<backend::Marker> marker;

    void mark_if_submitted();
    bool is_passed();
  };
  struct Retired {
    std::shared_ptr<const void> object;
    std::vector<Milestone> after;
  };

  const backend::Device& device_;
  std::mutex mutex_;
  std::deque<Retired> retired_;  ///< Each waits for all the work that those before it do.
};

}  // namespace koine::detail
