#include "tracked_queue.hpp"

#include <algorithm>
#include <optional>

namespace koine::python {
namespace {

struct KnownQueue {
  Device device;
  std::optional<native::Handle> stream;  ///< Unset for the device's default queue.
  SharedQueue queue;
};

/// These two are never destroyed, since the interpreter is gone by then.
std::vector<KnownQueue>& known_queues() {
  static auto& queues = *new std::vector<KnownQueue>;
  return queues;
}

std::vector<TrackedQueue*>& living_queues() {
  static auto& queues = *new std::vector<TrackedQueue*>;
  return queues;
}

SharedQueue find_known(const Device& device, std::optional<native::Handle> stream) {
  for (const KnownQueue& known : known_queues()) {
    if (known.device == device && known.stream == stream) return known.queue;
  }
  return nullptr;
}

/// A program may make streams without end, and each that is known here stays alive.
void add_known(KnownQueue added) {
  constexpr std::size_t most = 128;
  std::vector<KnownQueue>& all = known_queues();
  const auto oldest_unused = std::ranges::find_if(all, [](const KnownQueue& known) {
    return known.stream && known.queue.use_count() == 1 && !known.queue->is_being_recorded();
  });
  SharedQueue dropped;
  if (all.size() >= most && oldest_unused != all.end()) {
    dropped = oldest_unused->queue;
    all.erase(oldest_unused);
  }
  all.push_back(std::move(added));
}

}  // namespace

TrackedQueue::TrackedQueue(const Queue& queue, nb::object stream_owner)
    : queue_{queue}, stream_owner_{std::move(stream_owner)} {
  queue.print_to(receive_printed);
  living_queues().push_back(this);
}

TrackedQueue::~TrackedQueue() {
  std::erase(living_queues(), this);
  is_exiting() ? queue_.reset() : without_gil([this] { queue_.reset(); });
}

SharedQueue TrackedQueue::default_for(const Device& device) {
  if (SharedQueue known = find_known(device, std::nullopt)) return known;
  auto queue = std::make_shared<TrackedQueue>(Queue{device});
  known_queues().push_back({device, std::nullopt, queue});
  return queue;
}

SharedQueue TrackedQueue::of_stream(const Device& device, native::Handle stream, nb::handle owner) {
  // CUDA has two names for its default stream.
  if (stream == native::Handle{1}) stream = {};
  if (SharedQueue known = find_known(device, stream)) return known;
  auto queue =
      std::make_shared<TrackedQueue>(native::queue_from(device, stream), nb::borrow(owner));
  add_known({device, stream, queue});
  return queue;
}

std::vector<SharedQueue> TrackedQueue::all() {
  std::vector<SharedQueue> queues;
  for (TrackedQueue* queue : living_queues()) {
    if (!queue->birthplace_.is_inherited()) queues.push_back(queue->shared_from_this());
  }
  return queues;
}

native::Handle TrackedQueue::share_stream() {
  const native::Handle stream = without_gil([this] { return native::stream_of(queue()); });
  const Device device = queue().device();
  if (!find_known(device, stream)) add_known({device, stream, shared_from_this()});
  return stream;
}

void TrackedQueue::follow(TrackedQueue& other) {
  // What is being recorded is not running, and a recording cannot hold a wait for outside work.
  if (&other == this || other.is_being_recorded()) return;
  if (is_being_recorded()) return other.wait();
  queue().wait_for(other.queue().record(Timing::off));
}

void TrackedQueue::wait() {
  if (is_being_recorded()) {
    throw Error{Error::Code::unsupported,
                "cannot wait while the stream is being captured into a CUDA or HIP graph; pass "
                "arrays that are on the device, and read them after the capture"};
  }
  close_batch([](const Kept&) { return true; });
  await_interruptibly(queue().record(Timing::off));
  release_unused();
  without_gil([this] { queue().wait(); });
}

template <class Predicate>
void TrackedQueue::close_batch(const Predicate& fits) {
  if (std::ranges::none_of(kept_, fits) || is_being_recorded()) return;
  Batch& batch = batches_.emplace_back(Batch{queue().record(Timing::off)});
  for (Kept& kept : kept_) {
    if (!fits(kept)) continue;
    size_of_batches_ += kept.size;
    batch.arrays.push_back(std::move(kept));
  }
  std::erase_if(kept_, [](const Kept& kept) { return !kept.array.is_valid(); });
}

void TrackedQueue::keep(nb::handle array, std::uint64_t size) {
  const auto is_same = [array](const Kept& kept) { return kept.array.is(array); };
  if (std::ranges::any_of(kept_, is_same)) return;
  kept_.push_back({nb::borrow(array), size});
  // With two references of Koine's, neither would seem to be the last.
  for (TrackedQueue* other : living_queues()) {
    if (other != this && !other->birthplace_.is_inherited()) other->close_batch(is_same);
  }
}

void TrackedQueue::take_finished(std::vector<Batch>& finished) {
  constexpr std::size_t most_searched = 64;
  const bool is_full = kept_.size() > most_searched;
  close_batch([is_full](const Kept& kept) { return is_full || Py_REFCNT(kept.array.ptr()) == 1; });
  while (!batches_.empty() && batches_.front().end.has_ended()) {
    for (const Kept& kept : batches_.front().arrays) size_of_batches_ -= kept.size;
    finished.push_back(std::move(batches_.front()));
    batches_.pop_front();
  }
}

void TrackedQueue::release_unused() {
  // Releasing an array may run any code, so that comes last.
  std::vector<Batch> finished;
  for (TrackedQueue* queue : living_queues()) {
    if (queue->kept_.empty() && queue->batches_.empty()) continue;
    try {
      queue->take_finished(finished);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next wait meets it again.
    }
  }
}

void TrackedQueue::bound_kept_memory() {
  constexpr std::uint64_t share = 16;
  while (batches_.size() > 2 && size_of_batches_ > queue().device().info().memory_size / share) {
    await_interruptibly(Event{batches_.front().end});
    release_unused();
  }
}

}  // namespace koine::python
