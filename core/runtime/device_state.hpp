#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/backend/backend.hpp"
#include "runtime/memory/pool.hpp"
#include "runtime/memory/shared_heap.hpp"
#include "runtime/memory/stager.hpp"

namespace koine::detail {

class EventState;

/// What all queues, programs and buffers of a device have in common. It is never destroyed.
class DeviceState {
 public:
  DeviceState(const backend::Backend& backend, std::unique_ptr<backend::Device> driver);

  const backend::Backend& backend() const { return backend_; }
  backend::Device& driver() const { return *driver_; }
  const DeviceInfo& info() const { return driver_->info; }
  /// Such as `cuda 0 (NVIDIA H100)`.
  std::string description() const;

  Pool& pool() { return pool_; }
  SharedHeap& shared_heap() { return shared_heap_; }
  Stager& stager() { return stager_; }

  /// Gives `work` a stream that belongs to no queue, and waits for what it put there.
  void run_aside(const std::function<void(backend::Stream&)>& work);

  /// Copies outside every queue, and waits.
  void copy_now(const backend::Transfer& transfer);

  /// Keeps `object` until the device's queues have done the work that they have now.
  /// The caller holds no queue's lock.
  void retire(std::shared_ptr<const void> object) noexcept;

  /// Some work is known to be done: gives the host, and the driver, what that work was holding.
  void collect();

 private:
  struct Retired {
    std::shared_ptr<const void> object;
    std::vector<std::shared_ptr<EventState>> after;
  };

  void release_retired();

  const backend::Backend& backend_;
  std::unique_ptr<backend::Device> driver_;
  Pool pool_;
  SharedHeap shared_heap_;
  Stager stager_;

  std::mutex aside_mutex_;
  std::unique_ptr<backend::Stream> aside_;

  std::mutex retired_mutex_;
  std::vector<Retired> retired_;
  std::size_t retired_after_release_ = 0;
};

}  // namespace koine::detail
