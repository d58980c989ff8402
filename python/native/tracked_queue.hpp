#pragma once

#include <deque>
#include <koine/interop/native.hpp>
#include <memory>
#include <vector>

#include "interpreter.hpp"
#include "support/os/fork.hpp"

namespace koine::python {

class TrackedQueue;
using SharedQueue = std::shared_ptr<TrackedQueue>;

/// A queue, and the other libraries' arrays that it keeps alive for its work.
///
/// An array that the program still has needs no event. One is recorded only when Koine's reference
/// has become the last, so a loop over the same tensors pays nothing.
class TrackedQueue : public std::enable_shared_from_this<TrackedQueue> {
 public:
  /// `stream_owner` keeps a stream that the queue has adopted.
  explicit TrackedQueue(const Queue& queue, nb::object stream_owner = {});
  TrackedQueue(const TrackedQueue&) = delete;
  ~TrackedQueue();

  static SharedQueue default_for(const Device& device);
  /// The one queue for a stream of CUDA's or HIP's. The default stream needs no owner.
  static SharedQueue of_stream(const Device& device, native::Handle stream, nb::handle owner = {});
  static std::vector<SharedQueue> all();

  const Queue& queue() const { return *queue_; }
  /// From now on `of_stream` gives this queue for it.
  native::Handle share_stream();
  /// By the library whose stream it is, into a graph of that library's.
  bool is_being_recorded() const { return native::is_being_recorded(queue()); }

  /// Later work comes after the other's work so far.
  void follow(TrackedQueue& other);
  /// It can be interrupted.
  void wait();

  /// Until the work so far has ended.
  void keep(nb::handle array, std::uint64_t size);
  /// Every queue lets go of what it no longer needs. It is cheap, and never throws.
  static void release_unused();
  /// If dropped arrays hold much of the device's memory, waits for the oldest. Their library would
  /// have reused them in its stream's order, however far ahead the host was.
  void bound_kept_memory();

 private:
  struct Kept {
    nb::object array;
    std::uint64_t size;
  };
  struct Batch {
    Event end;
    std::vector<Kept> arrays;
  };

  /// Moves those that fit to a batch that ends with the work so far, if there are any.
  template <class Predicate>
  void close_batch(const Predicate& fits);
  void take_finished(std::vector<Batch>& finished);

  std::optional<Queue> queue_;
  nb::object stream_owner_;
  os::Birthplace birthplace_;
  std::vector<Kept> kept_;
  std::deque<Batch> batches_;
  std::uint64_t size_of_batches_ = 0;
};

}  // namespace koine::python
