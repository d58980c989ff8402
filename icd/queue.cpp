#include "queue.hpp"

namespace koine::icd {
namespace {

thread_local bool is_callback_thread = false;

Event& event_of(cl_event handle) { return static_cast<Event&>(*handle); }
Event& event_of(const std::shared_ptr<Event>& event) { return *event; }

bool follows_all(cl_command_type type, bool has_waits) {
  return !has_waits && (type == CL_COMMAND_MARKER || type == CL_COMMAND_BARRIER);
}

CommandQueue& host_queue(cl_command_queue handle) {
  CommandQueue& queue = checked(handle);
  require(!queue.has(CL_QUEUE_ON_DEVICE), CL_INVALID_COMMAND_QUEUE);
  return queue;
}

}  // namespace

Order::Order(cl_command_queue handle, cl_uint wait_count, const cl_event* wait_list,
             cl_event* result)
    : queue{host_queue(handle)}, event{result} {
  require((wait_count == 0) == (wait_list == nullptr), CL_INVALID_EVENT_WAIT_LIST);
  waits = {wait_list, wait_count};
  for (cl_event wait : waits) {
    require(checked(wait, CL_INVALID_EVENT_WAIT_LIST).context == queue.context, CL_INVALID_CONTEXT);
  }
}

CommandQueue::CommandQueue(Context& owner, std::size_t index, cl_command_queue_properties flags,
                           Properties<cl_queue_properties> given)
    : context{owner.shared_from_this()},
      device_index{index},
      properties{std::move(given)},
      bits{flags},
      mutex_{owner.devices().size() > 1 ? owner.submission_mutex : own_mutex_} {
  if (!has(CL_QUEUE_ON_DEVICE)) queue_.emplace(device().koine);
}

CommandQueue::~CommandQueue() {
  // So that a failure which nothing has waited for is reported.
  if (queue_) status_of([this] { wait_for_submitted(Context::Caller::none); });
}

bool CommandQueue::may_overtake(std::uint64_t id, cl_command_type type, bool has_waits) const {
  return has(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) && !follows_all(type, has_waits) &&
         (held_barriers_.empty() || id <= *held_barriers_.begin());
}

template <class Events>
void CommandQueue::submit(const Events& waits, Event* event, const Work& work,
                          Context::Caller caller) {
  if (std::ranges::any_of(waits, [](const auto& wait) { return event_of(wait).has_failed(); })) {
    if (event != nullptr) event->end_with(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    return;
  }
  try {
    mark_last();
    for (const auto& wait : waits) event_of(wait).hold_back(*this);
    if (event != nullptr) event->note_start(koine());
    work(*this);
    submitted_.store(submitted_ + 1, std::memory_order_relaxed);
    if (event == nullptr) return;
    // Other queues may be waiting for a held command, and would not come to ask for its marker.
    if (event->is_timed || !held_.empty())
      event->note_end(koine());
    else
      unmarked_ = event->weak_from_this();
    event->note_submitted(submitted_);
  } catch (...) {
    throw Refusal{context->report_exception(caller), std::nullopt};
  }
}

void CommandQueue::enqueue(const Order& order, cl_command_type type, const Work& now,
                           const std::function<Work()>& keep) {
  // Now, since one queue's lock is never taken under another's.
  for (cl_event wait : order.waits) {
    if (event_of(wait).queue.get() != this) event_of(wait).mark();
  }
  std::shared_ptr<Event> event = order.event != nullptr ? Event::make(*this, type) : nullptr;
  std::unique_lock lock{mutex_};
  const std::uint64_t id = ++last_id_;
  const bool has_waits = !order.waits.empty();
  std::size_t unsettled = 0;
  for (cl_event wait : order.waits) unsettled += event_of(wait).add_dependent(*this, id) ? 1 : 0;
  if (unsettled == 0 && (held_.empty() || may_overtake(id, type, has_waits))) {
    submit(order.waits, event.get(), now, Context::Caller::waiting);
  } else {
    if (!event) event = Event::make(*this, type);
    Held held{{}, event, keep(), unsettled};
    for (cl_event wait : order.waits) held.waits.push_back(event_of(wait).shared_from_this());
    held_.emplace(id, std::move(held));
    if (type == CL_COMMAND_BARRIER) held_barriers_.insert(id);
    if (unsettled == 0 && !follows_all(type, has_waits)) ready_.insert(id);
  }
  lock.unlock();

  if (order.is_blocking) {
    if (event) {
      const cl_int status = event->wait();
      require(status == CL_COMPLETE, status);
    } else {
      require(std::ranges::none_of(order.waits,
                                   [](cl_event wait) { return event_of(wait).has_failed(); }),
              CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
      wait_for_submitted();
    }
  }
  if (order.event != nullptr) *order.event = event->retain();
}

void CommandQueue::mark_last() {
  const std::lock_guard lock{mutex_};
  if (const auto event = unmarked_.lock()) event->note_end(koine());
  unmarked_.reset();
}

CommandQueue::HeldCommands::iterator CommandQueue::next_to_submit() {
  if (held_.empty() || held_.begin()->second.unsettled == 0) return held_.begin();
  if (ready_.empty()) return held_.end();
  const auto first = held_.find(*ready_.begin());
  const Held& held = first->second;
  return may_overtake(first->first, held.event->type, !held.waits.empty()) ? first : held_.end();
}

void CommandQueue::advance(std::uint64_t id, std::vector<std::shared_ptr<Event>>& settled) {
  HeldCommands released;  // Destroyed after the lock is gone.
  const std::lock_guard lock{mutex_};
  const auto told = held_.find(id);
  if (told == held_.end() || --told->second.unsettled > 0) return;
  ready_.insert(id);
  for (auto next = next_to_submit(); next != held_.end(); next = next_to_submit()) {
    const Held& held = next->second;
    // Only through its event could the program learn of a failure.
    const auto caller =
        held.event->reference_count() > 0 ? Context::Caller::waiting : Context::Caller::none;
    const cl_int status =
        status_of([&] { submit(held.waits, held.event.get(), held.work, caller); });
    if (status != CL_SUCCESS) held.event->end_with(status);
    settled.push_back(held.event);
    ready_.erase(next->first);
    held_barriers_.erase(next->first);
    released.insert(held_.extract(next));
  }
}

void CommandQueue::wait_for_submitted(Context::Caller caller) {
  const std::uint64_t number = submitted_;
  try {
    koine().wait();
  } catch (...) {
    throw Refusal{context->report_exception(caller), std::nullopt};
  }
  note_finished(number);
}

void CommandQueue::finish() {
  std::vector<std::shared_ptr<Event>> pending;
  std::unique_lock lock{mutex_};
  for (const auto& [id, held] : held_) pending.push_back(held.event);
  lock.unlock();
  for (const auto& event : pending) event->wait_until_settled();
  std::unique_lock tasks_lock{tasks_mutex_};
  const std::vector tasks(tasks_.begin(), tasks_.end());
  tasks_lock.unlock();
  wait_for_submitted();
  linger(tasks);
}

void CommandQueue::note_finished(std::uint64_t number) {
  for (std::uint64_t known = finished_;
       known < number && !finished_.compare_exchange_weak(known, number);) {
  }
}

std::shared_future<void> CommandQueue::call_after(const koine::Event& end,
                                                  std::function<void()> task) {
  const auto ended = std::make_shared<std::promise<void>>();
  const std::shared_future result = ended->get_future();
  end.on_complete([ended, task = std::move(task)]() mutable {
    is_callback_thread = true;
    std::exchange(task, nullptr)();
    ended->set_value();
  });
  const std::lock_guard lock{tasks_mutex_};
  while (!tasks_.empty() &&
         tasks_.front().wait_for(std::chrono::seconds{0}) == std::future_status::ready) {
    tasks_.pop_front();
  }
  return tasks_.emplace_back(result);
}

void CommandQueue::linger(std::span<const std::shared_future<void>> tasks) {
  if (tasks.empty() || is_callback_thread) return;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds{200};
  for (const auto& task : tasks) task.wait_until(deadline);
}

void CommandQueue::keep_for_work(const std::shared_ptr<const void>& object) {
  if (has_finished(submitted_)) return;
  const koine::Event end = koine().record(Timing::off);
  call_after(end, [object, owner = context, end] {
    try {
      end.wait();
    } catch (...) {
      owner->report_exception(Context::Caller::none);
    }
  });
}

namespace {

constexpr cl_command_queue_properties host_queue_bits =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

cl_command_queue make_queue(Context& context, std::size_t index, cl_command_queue_properties bits,
                            const Properties<cl_queue_properties>& properties) {
  if ((bits & CL_QUEUE_ON_DEVICE_DEFAULT) != 0) {
    const std::lock_guard lock{context.default_queue_mutex};
    auto queue = context.default_queues[index].lock();
    if (!queue) queue = CommandQueue::make(context, index, bits, properties);
    context.default_queues[index] = queue;
    return queue->retain();
  }
  const auto queue = CommandQueue::make(context, index, bits, properties);
  if (!queue->has(CL_QUEUE_ON_DEVICE)) context.add_queue(queue);
  return queue->retain();
}

cl_command_queue create_queue(cl_context handle, cl_device_id device,
                              cl_command_queue_properties bits) {
  Context& context = checked(handle);
  const std::size_t index = context.index_of(device);
  require((bits & ~host_queue_bits) == 0, CL_INVALID_VALUE);
  return make_queue(context, index, bits, {});
}

cl_command_queue create_queue_with_properties(cl_context handle, cl_device_id device,
                                              const cl_queue_properties* list) {
  Context& context = checked(handle);
  const std::size_t index = context.index_of(device);
  const Properties<cl_queue_properties> properties{
      list, {CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE}, CL_INVALID_VALUE};
  const cl_command_queue_properties bits = properties.value_or(CL_QUEUE_PROPERTIES, 0);
  if ((bits & CL_QUEUE_ON_DEVICE) != 0) {
    require((bits & ~(host_queue_bits | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)) == 0 &&
                (bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0 &&
                properties.value_or(CL_QUEUE_SIZE, 0) <= limits::device_queue_size,
            CL_INVALID_VALUE);
  } else {
    require((bits & ~host_queue_bits) == 0 && properties.find(CL_QUEUE_SIZE) == nullptr,
            CL_INVALID_VALUE);
  }
  return make_queue(context, index, bits, properties);
}

void set_default_queue(cl_context handle, cl_device_id device, cl_command_queue chosen) {
  Context& context = checked(handle);
  const std::size_t index = context.index_of(device);
  CommandQueue& queue = checked(chosen);
  require(queue.has(CL_QUEUE_ON_DEVICE) && queue.context.get() == &context &&
              queue.device_index == index,
          CL_INVALID_COMMAND_QUEUE);
  const std::lock_guard lock{context.default_queue_mutex};
  context.default_queues[index] = queue.weak_from_this();
}

void set_queue_property(cl_command_queue handle, cl_command_queue_properties bits, cl_bool enables,
                        cl_command_queue_properties* old) {
  CommandQueue& queue = host_queue(handle);
  require((bits & ~host_queue_bits) == 0, CL_INVALID_VALUE);
  if ((bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) queue.finish();
  const auto before = enables != CL_FALSE ? queue.bits.fetch_or(bits) : queue.bits.fetch_and(~bits);
  if (old != nullptr) *old = before;
}

void get_queue_info(Reply reply, cl_command_queue handle, cl_command_queue_info name) {
  const CommandQueue& queue = checked(handle);
  switch (name) {
    case CL_QUEUE_CONTEXT: return reply.value<cl_context>(queue.context.get());
    case CL_QUEUE_DEVICE: return reply.value<cl_device_id>(&queue.device());
    case CL_QUEUE_REFERENCE_COUNT: return reply.value<cl_uint>(queue.reference_count());
    case CL_QUEUE_PROPERTIES: return reply.value<cl_command_queue_properties>(queue.bits);
    case CL_QUEUE_PROPERTIES_ARRAY: return reply.list(queue.properties.words());
    case CL_QUEUE_SIZE:
      require(queue.has(CL_QUEUE_ON_DEVICE), CL_INVALID_COMMAND_QUEUE);
      return reply.value<cl_uint>(
          queue.properties.value_or(CL_QUEUE_SIZE, limits::device_queue_size));
    case CL_QUEUE_DEVICE_DEFAULT: {
      const std::lock_guard lock{queue.context->default_queue_mutex};
      return reply.value<cl_command_queue>(
          queue.context->default_queues[queue.device_index].lock().get());
    }
    default: throw Refusal{CL_INVALID_VALUE};
  }
}

/// Some drivers start nothing until they are told to, and recording an event tells them.
void flush_queue(cl_command_queue handle) {
  const CommandQueue& queue = host_queue(handle);
  if (queue.device().info().defers_work) (void)queue.koine().record(Timing::off);
}

void finish_queue(cl_command_queue handle) { host_queue(handle).shared_from_this()->finish(); }

template <cl_command_type type>
void enqueue_nothing(Order order) {
  order.queue.enqueue(order, type, [](CommandQueue&) {});
}

void enqueue_old_marker(cl_command_queue queue, cl_event* event) {
  const Order order{queue, 0, nullptr, event};
  require(event != nullptr, CL_INVALID_VALUE);
  enqueue_nothing<CL_COMMAND_MARKER>(order);
}

void enqueue_old_barrier(cl_command_queue queue) {
  enqueue_nothing<CL_COMMAND_BARRIER>({queue, 0, nullptr, nullptr});
}

void enqueue_wait(cl_command_queue queue, cl_uint count, const cl_event* events) {
  host_queue(queue);
  require(count > 0 && events != nullptr, CL_INVALID_VALUE);
  for (cl_event event : std::span{events, count}) checked(event);
  enqueue_nothing<CL_COMMAND_BARRIER>({queue, count, events, nullptr});
}

}  // namespace

void add_queue_entries(cl_icd_dispatch& table) {
  table.clCreateCommandQueue = entry<create_queue>;
  table.clCreateCommandQueueWithProperties = entry<create_queue_with_properties>;
  table.clSetDefaultDeviceCommandQueue = entry<set_default_queue>;
  table.clSetCommandQueueProperty = entry<set_queue_property>;
  table.clGetCommandQueueInfo = entry<get_queue_info>;
  table.clRetainCommandQueue = entry<retain_object<_cl_command_queue>>;
  table.clReleaseCommandQueue = entry<release_object<_cl_command_queue>>;
  table.clFlush = entry<flush_queue>;
  table.clFinish = entry<finish_queue>;
  table.clEnqueueMarkerWithWaitList = entry<enqueue_nothing<CL_COMMAND_MARKER>>;
  table.clEnqueueBarrierWithWaitList = entry<enqueue_nothing<CL_COMMAND_BARRIER>>;
  table.clEnqueueMarker = entry<enqueue_old_marker>;
  table.clEnqueueBarrier = entry<enqueue_old_barrier>;
  table.clEnqueueWaitForEvents = entry<enqueue_wait>;
}

}  // namespace koine::icd
