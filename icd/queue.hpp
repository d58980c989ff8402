#pragma once

#include <deque>
#include <map>
#include <set>

#include "event.hpp"

namespace koine::icd {

/// A command goes straight to a `koine::Queue`, unless it depends on a user event. Then it is held
/// here, because it must not run if that event fails, and may be overtaken if the queue is out of
/// order. So all that Koine has been given is sure to end.
class CommandQueue : public Counted<CommandQueue, _cl_command_queue> {
 public:
  /// Gives one command to `koine()`. It owns what it needs, and does not wait.
  using Work = std::function<void(CommandQueue&)>;

  CommandQueue(Context& owner, std::size_t index, cl_command_queue_properties flags,
               Properties<cl_queue_properties> given);
  ~CommandQueue();

  const std::shared_ptr<Context> context;
  const std::size_t device_index;
  const Properties<cl_queue_properties> properties;
  std::atomic<cl_command_queue_properties> bits;

  bool has(cl_command_queue_properties bit) const { return (bits & bit) != 0; }
  Device& device() const { return context->device(device_index); }
  /// Of a queue on the host.
  const Queue& koine() const { return *queue_; }

  void enqueue(const Order& order, cl_command_type type, const Work& work) {
    enqueue(order, type, work, [&work] { return work; });
  }
  /// `now` may borrow what it needs, since `keep` gives the work if that is held back.
  void enqueue(const Order& order, cl_command_type type, const Work& now,
               const std::function<Work()>& keep);
  /// Gives the last command's event its marker, if that is still to be done.
  void mark_last();
  /// An event that the held command `id` waits for is settled. Submits the commands that then can
  /// be, and appends their events to `settled`.
  void advance(std::uint64_t id, std::vector<std::shared_ptr<Event>>& settled);
  void finish();

  void note_finished(std::uint64_t number);
  bool has_finished(std::uint64_t number) const { return finished_ >= number; }
  /// Runs `task`, which does not throw, once `end` is complete. The result is ready when the task
  /// has been run and destroyed.
  std::shared_future<void> call_after(const koine::Event& end, std::function<void()> task);
  /// Gives those tasks a moment to end. Programs tend to expect that a wait has seen callbacks
  /// through, but OpenCL lets a callback block until the wait has returned.
  static void linger(std::span<const std::shared_future<void>> tasks);
  void keep_for_work(const std::shared_ptr<const void>& object);

 private:
  struct Held {
    std::vector<std::shared_ptr<Event>> waits;
    std::shared_ptr<Event> event;
    Work work;
    std::size_t unsettled = 0;  ///< How many of `waits` it has yet to be told of.
  };
  /// By their ids, which rise in the order of the queue.
  using HeldCommands = std::map<std::uint64_t, Held>;

  /// Whether the command `id` may go ahead of those that are held before it.
  bool may_overtake(std::uint64_t id, cl_command_type type, bool has_waits) const;
  /// The end if every held command has to wait.
  HeldCommands::iterator next_to_submit();
  template <class Events>
  void submit(const Events& waits, Event* event, const Work& work, Context::Caller caller);
  void wait_for_submitted(Context::Caller caller = Context::Caller::waiting);

  std::optional<Queue> queue_;
  std::mutex tasks_mutex_;
  std::deque<std::shared_future<void>> tasks_;  ///< Of `call_after`, from the first unfinished.
  std::recursive_mutex own_mutex_;
  std::recursive_mutex& mutex_;
  std::uint64_t last_id_ = 0;
  HeldCommands held_;
  std::set<std::uint64_t> held_barriers_;
  /// Held commands whose events are all settled, and that need not follow every earlier command.
  std::set<std::uint64_t> ready_;
  /// Many events are released unused, so a marker is made only once the event is looked at or
  /// another command follows.
  std::weak_ptr<Event> unmarked_;
  std::atomic<std::uint64_t> submitted_ = 0;
  std::atomic<std::uint64_t> finished_ = 0;
};

}  // namespace koine::icd
