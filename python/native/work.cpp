#include "work.hpp"

#include <algorithm>

#include "support/formatted.hpp"

namespace koine::python {
namespace {

thread_local Capture* current_capture = nullptr;

std::uintptr_t address_of(const Operand* operand) {
  return reinterpret_cast<std::uintptr_t>(operand->host.data());
}

SharedQueue tracked_queue_of(nb::handle queue) {
  if (queue.is_none()) return nullptr;
  if (const auto* handle = instance_of<QueueHandle>(queue)) return handle->tracked;
  throw Error{Error::Reason::argument_type,
              formatted("queue= takes a koine.Queue, not a {}", type_name_of(queue))};
}

/// Each stream of the operands' libraries, once.
template <class Visit>
void for_each_stream(std::span<const Operand> operands, const Visit& visit) {
  for (auto operand = operands.begin(); operand != operands.end(); ++operand) {
    if (operand->stream &&
        std::ranges::find(operands.begin(), operand, operand->stream, &Operand::stream) == operand)
      visit(*operand->stream);
  }
}

}  // namespace

Capture::Capture(SharedQueue captured)
    : queue{std::move(captured)}, outer_{std::exchange(current_capture, this)} {}

Capture::~Capture() { current_capture = outer_; }

Capture* Capture::current() { return current_capture; }

Work::Work(const Device& device, nb::handle queue) : Work{device, tracked_queue_of(queue)} {}

Work Work::after_waiting(const Device& device, Operand operand) {
  Work work{device, SharedQueue{}};
  if (Capture::current() == nullptr) {
    operand.storage->wait(operand.writes());
    // That queue is idle now, unlike the default one.
    work.queue_ = operand.storage->writer;
    work.waits_first_ = true;
  }
  work.operands.push_back(std::move(operand));
  return work;
}

void Work::choose_queue() {
  Capture* capture = Capture::current();
  if (capture != nullptr && !queue_) queue_ = capture->queue;
  if (capture != nullptr && queue_ == capture->queue) capture_ = capture;
  if (queue_ && queue_->queue().device() != device_) {
    throw Error{Error::Reason::wrong_device,
                formatted("the queue is of {}, and the work is for another device, {}",
                          queue_->queue().device().name(), device_.name())};
  }
  // A tensor's stream may be capturing a graph, so it goes before one that an array was lent to.
  for (const Operand& operand : operands) {
    if (!queue_ && operand.tensor.is_valid()) queue_ = operand.stream;
  }
  for (const Operand& operand : operands) {
    if (!queue_) queue_ = operand.stream;
  }
  if (!queue_) queue_ = TrackedQueue::default_for(device_);
}

void Work::check_can_be_recorded(nb::handle kept) const {
  if (kept.is_valid() && std::ranges::none_of(operands, &Operand::needs_host_wait)) return;
  throw Error{Error::Code::unsupported,
              "the stream is being captured into a CUDA or HIP graph, which can hold only launches "
              "on arrays that are on the device; do this before or after the capture"};
}

void Work::order_before() {
  for_each_stream(operands, [this](TrackedQueue& stream) { queue_->follow(stream); });
  for (const Operand& operand : operands) {
    if (operand.storage) operand.storage->order(*queue_, operand.writes());
  }
}

void Work::order_after() {
  for (const Operand& operand : operands) {
    if (operand.owner.is_valid()) queue_->keep(operand.owner, operand.size);
    if (operand.storage) operand.storage->note_use(queue_, operand.writes());
  }
  for_each_stream(operands, [this](TrackedQueue& stream) { stream.follow(*queue_); });
}

void Work::place_host_memory() {
  std::vector<Operand*> on_host;
  for (Operand& operand : operands) {
    if (!operand.host.empty()) on_host.push_back(&operand);
  }
  std::ranges::sort(on_host, {}, address_of);
  for (auto first = on_host.begin(), next = first; first != on_host.end(); first = next) {
    for (std::uintptr_t end = address_of(*first) + 1;
         next != on_host.end() && address_of(*next) < end; ++next) {
      end = std::max(end, address_of(*next) + (*next)->size);
    }
    place_together({first, next});
  }
}

/// They share one buffer, so that a kernel sees them overlap on every device.
void Work::place_together(std::span<Operand* const> overlapping) {
  const Queue& queue = queue_->queue();
  std::byte* const start = overlapping.front()->host.data();
  std::uint64_t size = 0;
  for (const Operand* operand : overlapping)
    size = std::max<std::uint64_t>(size, operand->host.data() - start + operand->size);
  const std::span whole{start, size};

  const auto is_aligned = [](const Operand* operand) {
    return address_of(operand) % operand->alignment == 0;
  };
  const bool is_in_place =
      device_.info().type == DeviceInfo::Type::cpu && std::ranges::all_of(overlapping, is_aligned);
  Buffer<std::byte> buffer;
  if (is_in_place) {
    // The bytes before it are in the same page, and no kernel is given them.
    const std::uint64_t lead = address_of(overlapping.front()) % 128;
    buffer = Buffer<std::byte>::over(device_, {start - lead, lead + size}).slice(lead);
  } else if (std::ranges::count(overlapping, Use::write, &Operand::use) ==
             std::ssize(overlapping)) {
    buffer = {queue, Size{size}};
  } else if (capture_ != nullptr) {
    buffer = {queue, Size{size}};
    queue.write_async(buffer, whole);
  } else {
    buffer = {queue, whole};
  }
  for (Operand* operand : overlapping) {
    const std::span host = std::exchange(operand->host, {});
    operand->buffer = buffer.slice(host.data() - start, host.size());
    if (!is_in_place && operand->writes()) copied_.push_back({operand->buffer, host});
  }
}

void Work::run(const std::function<void(const Queue&)>& issue, nb::handle kept) {
  choose_queue();
  const Queue& queue = queue_->queue();
  const bool is_recorded = capture_ == nullptr && queue_->is_being_recorded();
  if (is_recorded) check_can_be_recorded(kept);
  if (capture_ == nullptr) order_before();
  if (waits_first_) queue_->wait();
  without_gil([&] {
    place_host_memory();
    issue(queue);
  });
  if (capture_ != nullptr) {
    for (const auto& [buffer, host] : copied_) queue.read_async(buffer, host);
    std::ranges::move(operands, std::back_inserter(capture_->operands));
    return;
  }
  if (is_recorded) return void(kept.inc_ref());
  order_after();
  if (std::ranges::any_of(operands, &Operand::needs_host_wait)) queue_->wait();
  for (const Copied& copied : copied_) without_gil([&] { queue.read(copied.buffer, copied.host); });
  TrackedQueue::release_unused();
  queue_->bound_kept_memory();
}

}  // namespace koine::python
