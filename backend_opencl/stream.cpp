// Command queues and their events.

#include <atomic>

#include "device.hpp"

namespace koine::backend::opencl {
namespace {

/// Work that was accepted has no other way to run out of resources than by a fault.
void check_completion(const Api& api, cl_int status, std::string_view doing, const char* function) {
  if (status == CL_OUT_OF_RESOURCES) {
    throw_driver_error(Error::Code::kernel_fault, doing, function, Api::name_of(status));
  }
  api.check(status, doing, function);
}

class ClMarker final : public Marker {
 public:
  ClMarker(const Api& api, cl_event event)
      : api_{api}, event_{Api::own(event, api.release_event)} {}

  const cl_event* handle() const { return &event_.get(); }
  Native native() const override { return std::bit_cast<Native>(event_.get()); }

  bool is_reached() override {
    const auto state =
        api_.query<cl_int>(api_.get_event_info, *handle(), CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (state < 0) check_completion(api_, state, "ask after an event", api_.get_event_info.name());
    return state == CL_COMPLETE;
  }

  void wait() override {
    check_completion(api_, api_.wait_for_events(1U, handle()), "wait for an event",
                     api_.wait_for_events.name());
  }

  double seconds_since(Marker& start) override {
    const cl_ulong difference = nanoseconds() - static_cast<ClMarker&>(start).nanoseconds();
    return static_cast<double>(static_cast<cl_long>(difference)) / 1e9;
  }

 private:
  cl_ulong nanoseconds() {
    wait();
    return api_.query<cl_ulong>(api_.get_event_time, *handle(), CL_PROFILING_COMMAND_END);
  }

  const Api& api_;
  Owned<cl_event> event_;
};

class ClStream final : public Stream {
 public:
  explicit ClStream(ClDevice& device)
      : device_{device}, api_{device.api()}, plain_{make_queue(0)}, queue_{plain_.get()} {}

  ClStream(ClDevice& device, Owned<cl_command_queue> adopted)
      : device_{device}, api_{device.api()}, final_{std::move(adopted)}, queue_{final_.get()} {}

  Native native() const override {
    begin_profiling();
    return std::bit_cast<Native>(queue_.load());
  }

  void launch(const Launch& launch) override {
    static_cast<ClFunction&>(launch.function).launch(queue_.load(), launch);
    // Some drivers take any number of commands, and memory for each, however far behind they are.
    constexpr std::uint64_t launches_a_lap = 4096;
    if (++launch_count_ % launches_a_lap != 0 || device_.info.type != DeviceInfo::Type::cpu) return;
    if (const auto lap_before = std::exchange(last_lap_, mark(Timing::off))) lap_before->wait();
  }

  void copy(const Transfer& transfer) override {
    const auto is_far = [&](const Transfer::Side& side) {
      return side.offset + transfer.rows * side.row_pitch > INT32_MAX;
    };
    if (transfer.rows > 1 &&
        !(device_.has_32_bit_offsets() && (is_far(transfer.source) || is_far(transfer.target)))) {
      copy_rows(transfer);
      return;
    }
    Transfer row = transfer;
    for (std::uint64_t left = transfer.rows; left > 0; --left) {
      copy_row(row);
      row.source.offset += row.source.row_pitch;
      row.target.offset += row.target.row_pitch;
    }
  }

  void fill(const Memory& memory, std::uint64_t offset, std::uint64_t size,
            std::span<const std::byte> pattern) override {
    if (device_.has_32_bit_offsets() && offset + size > INT32_MAX && buffer_of(memory) != nullptr) {
      fill_by_copies(memory, offset, size, pattern);
      return;
    }
    // Some drivers count a fill's elements in 32 bits.
    constexpr std::uint64_t most = 1 << 30;
    for (std::uint64_t done = 0; done < size; done += most) {
      const std::uint64_t part = std::min(most, size - done);
      if (cl_mem buffer = buffer_of(memory)) {
        enqueue("fill a buffer", api_.fill, buffer, pattern.data(), pattern.size(), offset + done,
                part);
      } else {
        enqueue("fill a buffer", api_.fill_shared, memory.host + offset + done, pattern.data(),
                pattern.size(), part);
      }
    }
  }

  std::unique_ptr<Marker> mark(Timing timing) override {
    if (timing == Timing::on) begin_profiling();
    return mark_now();
  }

  void wait_for(Marker& marker) override {
    api_.call("order a queue after an event", api_.barrier, queue_.load(), 1U,
              static_cast<ClMarker&>(marker).handle(), nullptr);
  }

  void wait() override {
    if (device_.forgets_flushed_work()) mark_now()->wait();
    check_or_drain(api_.finish(queue_.load()), "wait for a queue", api_.finish.name());
  }

 private:
  /// The caller is about to unwind, and to free host memory that earlier copies may still be using.
  void check_or_drain(cl_int status, std::string_view doing, const char* function) const {
    if (status != CL_SUCCESS) api_.finish(queue_.load());
    check_completion(api_, status, doing, function);
  }

  Owned<cl_command_queue> make_queue(cl_command_queue_properties properties) const {
    return Api::own(
        api_.make("make a queue", api_.create_queue, device_.context(), device_.id(), properties),
        api_.release_queue);
  }

  std::unique_ptr<ClMarker> mark_now() const {
    constexpr std::string_view doing = "record an event";
    cl_command_queue queue = queue_;
    cl_event event = nullptr;
    check_or_drain(api_.mark(queue, 0U, nullptr, &event), doing, api_.mark.name());
    auto marker = std::make_unique<ClMarker>(api_, event);
    check_or_drain(api_.flush(queue), doing, api_.flush.name());
    return marker;
  }

  /// Profiling slows every command, and cannot be switched on. So the work moves to a queue that
  /// has it only when a time is wanted, or the program is given the handle.
  void begin_profiling() const {
    const std::lock_guard lock{profiling_mutex_};
    if (final_.get() != nullptr) return;
    auto next = make_queue(CL_QUEUE_PROFILING_ENABLE);
    api_.call("make a queue", api_.barrier, next.get(), 1U, mark_now()->handle(), nullptr);
    final_ = std::move(next);
    queue_ = final_.get();
  }

  template <class Signature, class... Arguments>
  void enqueue(std::string_view doing, const DriverFunction<Signature>& function,
               Arguments... arguments) {
    check_or_drain(function(queue_.load(), arguments..., 0U, nullptr, nullptr), doing,
                   function.name());
  }

  void fill_by_copies(const Memory& memory, std::uint64_t offset, std::uint64_t size,
                      std::span<const std::byte> pattern) {
    const std::uint64_t most = std::min<std::uint64_t>(size, 16 << 20);
    // The driver keeps a released buffer until the work on it is done.
    const auto filled = device_.allocate(Memory::Kind::device, most);
    fill(*filled, 0, most, pattern);
    for (std::uint64_t done = 0; done < size; done += most) {
      copy_row({{filled.get()}, {&memory, nullptr, offset + done}, std::min(most, size - done)});
    }
  }

  void copy_row(const Transfer& transfer) {
    const auto& [source, target, width, rows, may_block] = transfer;
    const cl_bool blocks = may_block ? CL_TRUE : CL_FALSE;
    if (source.memory == nullptr && buffer_of(*target.memory) == nullptr) {
      enqueue("write a buffer", api_.copy_shared, blocks, target.memory->host + target.offset,
              source.host + source.offset, width);
    } else if (source.memory == nullptr) {
      enqueue("write a buffer", api_.write, buffer_of(*target.memory), blocks, target.offset, width,
              source.host + source.offset);
    } else if (target.memory == nullptr) {
      enqueue("read a buffer", api_.read, buffer_of(*source.memory), blocks, source.offset, width,
              target.host + target.offset);
    } else {
      enqueue("copy", api_.copy, buffer_of(*source.memory), buffer_of(*target.memory),
              source.offset, target.offset, width);
    }
  }

  void copy_rows(const Transfer& transfer) {
    using Triple = std::array<std::size_t, 3>;
    const auto& [source, target, width, rows, may_block] = transfer;
    const cl_bool blocks = may_block ? CL_TRUE : CL_FALSE;
    const Triple from{source.offset, 0, 0};
    const Triple to{target.offset, 0, 0};
    const Triple zero{};
    const Triple box{width, rows, 1};
    if (source.memory == nullptr) {
      enqueue("write a buffer", api_.write_rows, buffer_of(*target.memory), blocks, to.data(),
              zero.data(), box.data(), target.row_pitch, 0U, source.row_pitch, 0U,
              source.host + source.offset);
    } else if (target.memory == nullptr) {
      enqueue("read a buffer", api_.read_rows, buffer_of(*source.memory), blocks, from.data(),
              zero.data(), box.data(), source.row_pitch, 0U, target.row_pitch, 0U,
              target.host + target.offset);
    } else {
      enqueue("copy", api_.copy_rows, buffer_of(*source.memory), buffer_of(*target.memory),
              from.data(), to.data(), box.data(), source.row_pitch, 0U, target.row_pitch, 0U);
    }
  }

  ClDevice& device_;
  const Api& api_;
  Owned<cl_command_queue> plain_;
  mutable std::mutex profiling_mutex_;
  mutable Owned<cl_command_queue> final_;
  mutable std::atomic<cl_command_queue> queue_;
  std::uint64_t launch_count_ = 0;
  std::unique_ptr<Marker> last_lap_;
};

}  // namespace

std::unique_ptr<Stream> ClDevice::make_stream() { return std::make_unique<ClStream>(*this); }

std::unique_ptr<Stream> ClDevice::adopt_stream(Native queue) {
  auto* const handle = std::bit_cast<cl_command_queue>(queue);
  check_context(api_.query<cl_context>(api_.get_queue_info, handle, CL_QUEUE_CONTEXT),
                "cl_command_queue");
  if (api_.query<cl_device_id>(api_.get_queue_info, handle, CL_QUEUE_DEVICE) != id()) {
    throw Error{Error::Code::invalid_argument,
                "the cl_command_queue is of another device than " + info.name};
  }
  if ((api_.query<cl_command_queue_properties>(api_.get_queue_info, handle, CL_QUEUE_PROPERTIES) &
       CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    throw Error{Error::Code::invalid_argument,
                "Koine's queues are in order, and this cl_command_queue is not"};
  }
  api_.call("use a queue", api_.retain_queue, handle);
  return std::make_unique<ClStream>(*this, Api::own(handle, api_.release_queue));
}

std::unique_ptr<Marker> ClDevice::adopt_marker(Native event) {
  auto* const handle = std::bit_cast<cl_event>(event);
  check_context(api_.query<cl_context>(api_.get_event_info, handle, CL_EVENT_CONTEXT), "cl_event");
  api_.call("use an event", api_.retain_event, handle);
  auto marker = std::make_unique<ClMarker>(api_, handle);
  // Neither another queue's wait nor polling would start the event's command.
  if (auto* const queue =
          api_.query<cl_command_queue>(api_.get_event_info, handle, CL_EVENT_COMMAND_QUEUE)) {
    api_.call("use an event", api_.flush, queue);
  }
  return marker;
}

}  // namespace koine::backend::opencl
