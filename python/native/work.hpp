#pragma once

#include <functional>
#include <vector>

#include "operand.hpp"

namespace koine::python {

/// The native part of `koine.Queue`.
struct QueueHandle {
  SharedQueue tracked;
};

/// While it lasts, this thread's work goes to that queue by default, and is noted here.
class Capture {
 public:
  explicit Capture(SharedQueue queue);
  Capture(const Capture&) = delete;
  ~Capture();

  /// Null if there is none.
  static Capture* current();

  const SharedQueue queue;
  std::vector<Operand> operands;

 private:
  Capture* outer_;
};

/// One call's work on some operands. It chooses the queue, orders that with every other queue that
/// uses them, and brings the host's arrays to the device and back.
class Work {
 public:
  /// `queue` is a `koine.Queue`, or None.
  Work(const Device& device, nb::handle queue);
  Work(const Device& device, SharedQueue queue) : device_{device}, queue_{std::move(queue)} {}

  /// For a copy to or from the host that blocks. It first waits, in a way that can be interrupted,
  /// for the work that uses one of Koine's arrays or images, and throws what went wrong in that.
  static Work after_waiting(const Device& device, Operand operand);

  const Device& device() const { return device_; }

  std::vector<Operand> operands;

  /// `issue` is called without the GIL, once every operand has its buffer. `kept` is given for a
  /// lone launch, which is all that another library's graph can hold: it then lives for ever.
  void run(const std::function<void(const Queue&)>& issue, nb::handle kept = {});

 private:
  /// Host memory that has been copied to the device, and may have been changed there.
  struct Copied {
    Buffer<std::byte> buffer;
    std::span<std::byte> host;
  };

  void choose_queue();
  void check_can_be_recorded(nb::handle kept) const;
  void order_before();
  void order_after();
  // These two are called without the GIL.
  void place_host_memory();
  void place_together(std::span<Operand* const> overlapping);

  Device device_;
  SharedQueue queue_;
  Capture* capture_ = nullptr;
  bool waits_first_ = false;
  std::vector<Copied> copied_;
};

}  // namespace koine::python
