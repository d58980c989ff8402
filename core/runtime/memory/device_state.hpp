#pragma once

#include <atomic>
#include <exception>
#include <memory>

#include "runtime/backend/backend.hpp"
#include "runtime/base/inheritance.hpp"
#include "runtime/memory/pool.hpp"
#include "runtime/memory/shared_heap.hpp"
#include "runtime/memory/stager.hpp"
#include "runtime/timeline/device_clock.hpp"
#include "runtime/timeline/retirement.hpp"

namespace koine::detail {

/// What all queues, programs and buffers of a device have in common. It is never destroyed.
/// In a child of `fork`, whatever would reach the driver or take a lock throws.
class DeviceState {
 public:
  DeviceState(const backend::Backend& backend, std::unique_ptr<backend::Device> driver);

  const backend::Backend& backend() const { return backend_; }
  const os::Birthplace& birthplace() const { return birthplace_; }
  backend::Device& driver() const { return checked(*driver_); }
  const DeviceInfo& info() const { return driver_->info; }
  /// Such as `cuda 0 (NVIDIA H100)`.
  std::string description() const;

  Pool& pool() { return checked(pool_); }
  SharedHeap& shared_heap() { return checked(shared_heap_); }
  Stager& stager() { return checked(stager_); }
  DeviceClock& clock() { return checked(clock_); }

  /// Gives `work` a stream that belongs to no queue, and waits for what it put there.
  void run_aside(const std::function<void(backend::Stream&)>& work) { checked(aside_).run(work); }

  /// Copies outside every queue, and waits.
  void copy_now(const backend::Transfer& transfer);

  /// Keeps `object` until the device's queues have done the work that they have now.
  /// The caller holds no queue's lock.
  void retire(std::shared_ptr<const void> object) noexcept;

  /// Some work is known to be done: gives the host, and the driver, what that work was holding.
  void collect();

  /// The program has a handle of the driver's, and so may wait for the device by itself.
  void note_interop();
  bool has_interop() const { return has_interop_; }

  /// A failure has been thrown to the program.
  void note_known(const Error& failure);
  /// For a failure that no call is left to throw. A driver repeats its own, so those are printed
  /// only if none is known yet.
  void print_unawaited(const std::exception_ptr& failure) noexcept;

 private:
  template <class Part>
  Part& checked(Part& part) const {
    check_not_inherited(birthplace_);
    return part;
  }

  os::Birthplace birthplace_;
  const backend::Backend& backend_;
  std::unique_ptr<backend::Device> driver_;
  Pool pool_;
  SharedHeap shared_heap_;
  Stager stager_;
  AsideStream aside_;
  DeviceClock clock_{aside_};
  Retirement retirement_;
  std::atomic<bool> has_interop_ = false;
  std::atomic<bool> has_known_fault_ = false;
};

/// Runs a wait that the program has asked for. A signal's has no device.
template <class Wait>
auto noting_failure(DeviceState* device, const Wait& wait) {
  try {
    return wait();
  } catch (const Error& error) {
    if (device != nullptr) device->note_known(error);
    throw;
  }
}

}  // namespace koine::detail
