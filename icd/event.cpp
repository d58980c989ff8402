#include "event.hpp"

#include "queue.hpp"

namespace koine::icd {

Event::Event(Context& owner)
    : context{owner.shared_from_this()},
      type{CL_COMMAND_USER},
      is_timed{false},
      status_{CL_SUBMITTED} {}

Event::Event(CommandQueue& owner, cl_command_type command)
    : context{owner.context},
      queue{owner.shared_from_this()},
      type{command},
      is_timed{owner.has(CL_QUEUE_PROFILING_ENABLE)},
      status_{CL_QUEUED},
      queued_at_{is_timed ? nanoseconds_now() : 0} {}

void Event::note_start(const Queue& target) {
  if (!is_timed) return;
  submitted_at_ = nanoseconds_now();
  start_ = target.record();
}

void Event::note_end(const Queue& target) {
  end_ = target.record(is_timed ? Timing::on : Timing::off);
  is_marked_ = true;
}

void Event::mark() const {
  if (queue && status_ == CL_SUBMITTED && !is_marked_) queue->mark_last();
}

void Event::note_submitted(std::uint64_t number) {
  number_ = number;
  const std::lock_guard lock{mutex_};
  status_ = CL_SUBMITTED;
  changed_.notify_all();
}

bool Event::end_with(cl_int status) {
  const std::lock_guard lock{mutex_};
  if (status_ <= CL_COMPLETE) return false;
  status_ = status;
  changed_.notify_all();
  return true;
}

void Event::wait_until_settled() {
  if (is_settled()) return;
  std::unique_lock lock{mutex_};
  changed_.wait(lock, [this] { return is_settled(); });
}

bool Event::add_dependent(CommandQueue& other, std::uint64_t id) {
  if (is_settled()) return false;
  const std::lock_guard lock{mutex_};
  if (is_settled()) return false;
  dependents_.push_back({other.weak_from_this(), id});
  return true;
}

std::vector<Event::Dependent> Event::take_dependents() {
  const std::lock_guard lock{mutex_};
  return std::exchange(dependents_, {});
}

void Event::release_dependents() {
  // A list that grows, since a chain of commands may be longer than any stack.
  std::vector settled{shared_from_this()};
  for (std::size_t next = 0; next < settled.size(); ++next) {
    for (const auto& [owner, id] : settled[next]->take_dependents()) {
      if (const auto other = owner.lock()) other->advance(id, settled);
    }
  }
  for (const auto& event : std::span{settled}.subspan(1)) event->announce();
}

void Event::hold_back(CommandQueue& other) const {
  if (status_ == CL_SUBMITTED && queue.get() != &other) other.koine().wait_for(*end_);
}

template <class IsDone>
void Event::conclude_if(const IsDone& is_done) {
  if (!queue || status_ != CL_SUBMITTED) return;
  cl_int status = CL_COMPLETE;
  try {
    // After a wait for the whole queue there is no need to ask, but for a failure that it carries.
    if (is_marked_ || !queue->has_finished(number_)) {
      if (!is_marked_) queue->mark_last();
      if (!is_done()) return;
    }
  } catch (...) {
    status = context->report_exception();
  }
  queue->note_finished(number_);
  end_with(status);
}

cl_int Event::poll() {
  conclude_if([this] { return end_->is_complete(); });
  return status_;
}

cl_int Event::wait() {
  wait_until_settled();
  conclude_if([this] {
    end_->wait();
    return true;
  });
  std::unique_lock lock{mutex_};
  const auto announcement = announcement_;
  lock.unlock();
  if (announcement) CommandQueue::linger({&*announcement, 1});
  return status_;
}

void Event::add_callback(cl_int status, Callback function, void* user_data) {
  poll();
  std::unique_lock lock{mutex_};
  listeners_.at(status).push_back({function, user_data});
  lock.unlock();
  announce();
}

void Event::announce() {
  const auto self = shared_from_this();
  std::unique_lock lock{mutex_};
  const cl_int status = status_;
  decltype(listeners_) due;
  for (cl_int wanted = std::max(status, CL_COMPLETE); wanted <= CL_SUBMITTED; ++wanted) {
    due.at(wanted).swap(listeners_.at(wanted));
  }
  const bool has_listeners = !std::ranges::all_of(listeners_, &std::vector<Listener>::empty);
  if (has_listeners && queue && status == CL_SUBMITTED && !announcement_) {
    // It is marked: `add_callback` has polled it, or else it was held.
    announcement_ = queue->call_after(*end_, [self] {
      status_of([&] {
        self->wait();
        self->announce();
      });
    });
  }
  lock.unlock();
  for (cl_int wanted = CL_SUBMITTED; wanted >= CL_COMPLETE; --wanted) {
    for (const auto& [function, user_data] : due.at(wanted)) {
      function(this, status < 0 ? status : wanted, user_data);
    }
  }
}

cl_ulong Event::time(cl_profiling_info name) {
  require(is_timed && poll() == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE);
  std::call_once(timed_, [this] {
    started_at_ = nanoseconds_at(start_->time());
    ended_at_ =
        started_at_ + std::chrono::round<std::chrono::nanoseconds>(end_->since(*start_)).count();
  });
  // The device's times are matched to the host's only to some microseconds.
  switch (name) {
    case CL_PROFILING_COMMAND_QUEUED: return std::min(queued_at_, started_at_);
    case CL_PROFILING_COMMAND_SUBMIT: return std::min(submitted_at_, started_at_);
    case CL_PROFILING_COMMAND_START: return started_at_;
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE: return ended_at_;
    default: throw Refusal{CL_INVALID_VALUE};
  }
}

namespace {

cl_event create_user_event(cl_context context) { return Event::make(checked(context))->retain(); }

void set_user_event_status(cl_event handle, cl_int status) {
  const auto event = checked(handle).shared_from_this();
  require(event->type == CL_COMMAND_USER, CL_INVALID_EVENT);
  require(status <= CL_COMPLETE, CL_INVALID_VALUE);
  require(event->end_with(status), CL_INVALID_OPERATION);
  event->release_dependents();
  event->announce();
}

void wait_for_events(cl_uint count, const cl_event* list) {
  require(count > 0 && list != nullptr, CL_INVALID_VALUE);
  // A callback may release them meanwhile.
  std::vector<std::shared_ptr<Event>> events;
  for (cl_event handle : std::span{list, count}) {
    events.push_back(checked(handle).shared_from_this());
    require(events.back()->context == events.front()->context, CL_INVALID_CONTEXT);
  }
  bool all_complete = true;
  for (const auto& event : events) all_complete &= event->wait() == CL_COMPLETE;
  require(all_complete, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

void set_event_callback(cl_event handle, cl_int status, Event::Callback function, void* user_data) {
  Event& event = checked(handle);
  require(function != nullptr && status >= CL_COMPLETE && status <= CL_SUBMITTED, CL_INVALID_VALUE);
  event.add_callback(status, function, user_data);
}

void get_event_info(Reply reply, cl_event handle, cl_event_info name) {
  Event& event = checked(handle);
  switch (name) {
    case CL_EVENT_COMMAND_QUEUE: return reply.value<cl_command_queue>(event.queue.get());
    case CL_EVENT_CONTEXT: return reply.value<cl_context>(event.context.get());
    case CL_EVENT_COMMAND_TYPE: return reply.value<cl_command_type>(event.type);
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return reply.value<cl_int>(event.poll());
    case CL_EVENT_REFERENCE_COUNT: return reply.value<cl_uint>(event.reference_count());
    default: throw Refusal{CL_INVALID_VALUE};
  }
}

void get_profiling_info(Reply reply, cl_event event, cl_profiling_info name) {
  reply.value<cl_ulong>(checked(event).time(name));
}

}  // namespace

void add_event_entries(cl_icd_dispatch& table) {
  table.clCreateUserEvent = entry<create_user_event>;
  table.clSetUserEventStatus = entry<set_user_event_status>;
  table.clWaitForEvents = entry<wait_for_events>;
  table.clSetEventCallback = entry<set_event_callback>;
  table.clGetEventInfo = entry<get_event_info>;
  table.clGetEventProfilingInfo = entry<get_profiling_info>;
  table.clRetainEvent = entry<retain_object<_cl_event>>;
  table.clReleaseEvent = entry<release_object<_cl_event>>;
}

}  // namespace koine::icd
