// A queue's reads, writes, copies, fills and maps.

#include <koine/queue.hpp>
#include <new>

#include "runtime/base/internals.hpp"
#include "runtime/base/shutdown.hpp"
#include "runtime/memory/copy_plan.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/queue/queue_state.hpp"

namespace koine {
namespace {

using namespace detail;

void use_both_ends(QueueState::Turn& turn, const CopyPlan& plan) {
  for (const CopyEnd* end : {&plan.source, &plan.target}) {
    if (end->allocation) turn.use(*end->allocation);
  }
}

trace::DeviceSpan span_for(const CopyPlan& plan, trace::Track* track, backend::Stream& stream) {
  const char* name = !plan.source.allocation ? "write" : !plan.target.allocation ? "read" : "copy";
  return {track, stream, "copy", name, plan.size()};
}

void enqueue_copy(QueueState& queue, const CopyPlan& plan) {
  if (plan.size() == 0) return;
  Stager& stager = queue.device().stager();
  const bool is_staged = plan.slices == 1 && stager.pays_for(plan.transfer(0));
  trace::Track* track = queue.track();
  QueueState::Turn turn{queue};
  use_both_ends(turn, plan);
  if (is_staged) {
    turn.hold([&stager, plan, track](backend::Stream& stream) {
      stream.wait();
      const auto span = span_for(plan, track, stream);
      stager.copy(plan.transfer(0));
    });
  } else if (backend::Stream* stream = turn.direct()) {
    const auto span = span_for(plan, track, *stream);
    plan.issue(*stream);
    // This saves the wait that follows a call of the driver.
    if (plan.may_block && track == nullptr && queue.device().driver().traits.has_blocking_reads) {
      queue.timeline().complete(queue.timeline().last());
    }
  } else {
    turn.hold([plan, track](backend::Stream& later) {
      const auto span = span_for(plan, track, later);
      plan.issue(later);
    });
  }
}

/// For devices whose drivers know nothing of each other. It goes a piece at a time, so the host
/// memory that it takes is small whatever the size.
void copy_through_host(const CopyPlan& plan) {
  constexpr std::uint64_t piece_size = 4 << 20;
  const std::uint64_t width = std::min(plan.width, piece_size);
  const std::uint64_t rows = std::min(plan.rows, piece_size / width);
  std::vector<std::byte> piece(width * rows);
  for (std::uint64_t slice = 0; slice < plan.slices; ++slice) {
    for (std::uint64_t row = 0; row < plan.rows; row += rows) {
      for (std::uint64_t column = 0; column < plan.width; column += width) {
        backend::Transfer part = plan.transfer(slice);
        part.source.offset += row * part.source.row_pitch + column;
        part.target.offset += row * part.target.row_pitch + column;
        part.width = std::min(width, plan.width - column);
        part.rows = std::min(rows, plan.rows - row);
        const backend::Transfer::Side host{.host = piece.data(), .row_pitch = part.width};
        plan.source.allocation->device().copy_now({part.source, host, part.width, part.rows});
        plan.target.allocation->device().copy_now({host, part.target, part.width, part.rows});
      }
    }
  }
}

/// Host memory that stands in for a slice until the result's last copy is gone.
std::shared_ptr<std::byte> map_by_copying(const Queue& queue, const Slice& slice, Access access,
                                          std::size_t alignment) {
  const auto aligned = static_cast<std::align_val_t>(std::max<std::size_t>(alignment, 128));
  std::shared_ptr<std::byte> copy{
      static_cast<std::byte*>(::operator new(slice.size, aligned)),
      [aligned](std::byte* bytes) { ::operator delete(bytes, aligned); }};
  const auto plan_between = [](const CopyEnd& source, const CopyEnd& target) {
    return CopyPlan::make("map", source, target, std::nullopt, 1).transfer(0);
  };
  const CopyEnd host = CopyEnd::of({copy.get(), slice.size});
  DeviceState& device = slice.allocation->device();
  if (access != Access::write) device.copy_now(plan_between(CopyEnd::of(slice), host));
  if (access == Access::read) return copy;
  return {copy.get(), [queue, slice, copy, back = plan_between(host, CopyEnd::of(slice))](auto) {
            try {
              if (!is_shutting_down()) slice.allocation->device().copy_now(back);
            } catch (...) {
              state_of(queue).defer(std::current_exception());
            }
          }};
}

std::shared_ptr<std::byte> map_in_place(const Queue& queue, const Slice& slice) {
  backend::Device& driver = slice.allocation->device().driver();
  std::byte* mapped = driver.map(*slice.allocation->memory(), slice.offset, slice.size);
  if (mapped == nullptr) return nullptr;
  return {mapped, [queue, slice](std::byte* bytes) {
            try {
              if (is_shutting_down()) return;
              slice.allocation->device().driver().unmap(*slice.allocation->memory(), bytes);
            } catch (...) {
              state_of(queue).defer(std::current_exception());
            }
          }};
}

}  // namespace

void Queue::read_bytes(const Slice& source, std::span<std::byte> target, const Box& box,
                       std::size_t element_size, Waiting waiting) const {
  check_owner("read", source, state_->device());
  auto plan = CopyPlan::make("read", CopyEnd::of(source), CopyEnd::of(target), box, element_size);
  plan.may_block = waiting == Waiting::yes;
  enqueue_copy(*state_, plan);
  if (waiting == Waiting::yes) wait();
}

void Queue::write_bytes(const Slice& target, std::span<const std::byte> source, const Box& box,
                        std::size_t element_size, Waiting waiting) const {
  check_owner("write", target, state_->device());
  enqueue_copy(*state_, CopyPlan::make("write", CopyEnd::of(source), CopyEnd::of(target), box,
                                       element_size));
  if (waiting == Waiting::yes) wait();
}

void Queue::copy_bytes(const Slice& source, const Slice& target, const Box& box,
                       std::size_t element_size) const {
  const auto plan =
      CopyPlan::make("copy", CopyEnd::of(source), CopyEnd::of(target), box, element_size);
  if (plan.size() == 0) return;
  const DeviceState& own = state_->device();
  const bool owns_source = &source.allocation->device() == &own;
  if (!owns_source) check_owner("copy", target, own);

  if (plan.may_overlap()) {
    for (const CopyPlan& step : plan.through(CopyEnd::of(Slice::allocate(*this, plan.size(), 1)))) {
      enqueue_copy(*state_, step);
    }
  } else if (own.driver().reaches((owns_source ? target : source).allocation->device().driver(),
                                  plan.transfer(0))) {
    enqueue_copy(*state_, plan);
  } else {
    QueueState::Turn turn{*state_};
    use_both_ends(turn, plan);
    turn.hold([plan, track = state_->track()](backend::Stream& stream) {
      stream.wait();
      const auto span = span_for(plan, track, stream);
      copy_through_host(plan);
    });
  }
}

void Queue::fill(const Buffer<std::byte>& target, std::span<const std::byte> pattern) const {
  check_owner("fill", slice_of(target), state_->device());
  const FillPlan plan{slice_of(target), pattern};
  if (target.empty()) return;
  QueueState::Turn turn{*state_};
  turn.use(*plan.target().allocation);
  turn.submit([plan, track = state_->track()](backend::Stream& stream) {
    const trace::DeviceSpan span{track, stream, "copy", "fill", plan.target().size};
    plan.issue(stream);
  });
}

std::shared_ptr<std::byte> Queue::map_bytes(const Slice& slice, Access access,
                                            std::size_t alignment) const {
  check_owner("map", slice, state_->device());
  if (size_of(slice) == 0) return nullptr;
  {
    // An empty command, so that the wait covers what an earlier buffer left in this memory.
    QueueState::Turn turn{*state_};
    turn.use(*slice.allocation);
    turn.submit([](backend::Stream&) {});
  }
  wait();
  if (state_->device().info().uses_host_memory && slice.offset % alignment == 0) {
    if (auto mapped = map_in_place(*this, slice)) return mapped;
  }
  return map_by_copying(*this, slice, access, alignment);
}

}  // namespace koine
