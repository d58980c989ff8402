#pragma once

#include <array>
#include <condition_variable>
#include <future>

#include "context.hpp"

namespace koine::icd {

/// A command's event is `CL_QUEUED` while a user event holds it back, then `CL_SUBMITTED` until the
/// device is seen to have done it.
class Event : public Counted<Event, _cl_event> {
 public:
  using Callback = void (*)(cl_event, cl_int, void*);

  /// A user event.
  explicit Event(Context& owner);
  Event(CommandQueue& owner, cl_command_type command);

  const std::shared_ptr<Context> context;
  const std::shared_ptr<CommandQueue> queue;
  const cl_command_type type;
  const bool is_timed;

  /// These three are called under its queue's lock. `number` is the command's place there.
  void note_start(const Queue& target);
  void note_submitted(std::uint64_t number);
  void note_end(const Queue& target);
  /// Has its queue call `note_end`, if that is due.
  void mark() const;
  /// Completes it, or ends it with an error. False if it had ended.
  bool end_with(cl_int status);

  /// It depends on no user event any more, so a command that waits for it can be submitted.
  bool is_settled() const { return status_ <= (queue ? CL_SUBMITTED : CL_COMPLETE); }
  bool has_failed() const { return status_ < 0; }
  void wait_until_settled();
  /// Has `release_dependents` tell that queue's held command `id`. False if it is settled already.
  bool add_dependent(CommandQueue& other, std::uint64_t id);
  /// It has just been settled: submits all commands that were held back only by that, in any queue,
  /// and calls their callbacks. The caller holds no queue's lock.
  void release_dependents();
  /// Makes later work on `other` wait for it. It is settled and marked.
  void hold_back(CommandQueue& other) const;

  cl_int poll();
  /// Gives the final status.
  cl_int wait();

  void add_callback(cl_int status, Callback function, void* user_data);
  /// Calls the callbacks that are due, and sees to the rest. The caller holds no queue's lock.
  void announce();

  cl_ulong time(cl_profiling_info name);

 private:
  struct Listener {
    Callback function;
    void* user_data;
  };
  struct Dependent {
    std::weak_ptr<CommandQueue> queue;
    std::uint64_t id;
  };

  std::vector<Dependent> take_dependents();

  template <class IsDone>
  void conclude_if(const IsDone& is_done);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<cl_int> status_;
  std::array<std::vector<Listener>, CL_SUBMITTED + 1> listeners_;  ///< By the status they await.
  std::vector<Dependent> dependents_;
  std::optional<std::shared_future<void>> announcement_;  ///< Of its end, to the listeners.

  std::atomic<bool> is_marked_ = false;

  // These are fixed once it is settled and marked.
  std::optional<koine::Event> start_;
  std::optional<koine::Event> end_;
  std::uint64_t number_ = 0;
  cl_ulong queued_at_ = 0;
  cl_ulong submitted_at_ = 0;

  std::once_flag timed_;
  cl_ulong started_at_ = 0;
  cl_ulong ended_at_ = 0;
};

}  // namespace koine::icd
