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

void add_copies(QueueState& queue, CopyPlan plan) {
  route_copies(queue.device(), std::move(plan), &queue.timeline(),
               [&queue](Copy copy) { queue.add(std::move(copy)); });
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
              state_of(queue).failures().add(std::current_exception());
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
              state_of(queue).failures().add(std::current_exception());
            }
          }};
}

}  // namespace

void Queue::read_bytes(const Slice& source, std::span<std::byte> target, const Box& box,
                       std::size_t element_size, Waiting waiting) const {
  if (waiting == Waiting::yes) state_->check_not_capturing("read and wait");
  check_owner("read", source, state_->device());
  auto plan = CopyPlan::make("read", CopyEnd::of(source), CopyEnd::of(target), box, element_size);
  plan.may_block = waiting == Waiting::yes;
  add_copies(*state_, std::move(plan));
  if (waiting == Waiting::yes) wait();
}

void Queue::write_bytes(const Slice& target, std::span<const std::byte> source, const Box& box,
                        std::size_t element_size, Waiting waiting) const {
  if (waiting == Waiting::yes) state_->check_not_capturing("write and wait");
  check_owner("write", target, state_->device());
  add_copies(*state_,
             CopyPlan::make("write", CopyEnd::of(source), CopyEnd::of(target), box, element_size));
  if (waiting == Waiting::yes) wait();
}

void Queue::copy_bytes(const Slice& source, const Slice& target, const Box& box,
                       std::size_t element_size) const {
  auto plan = CopyPlan::make("copy", CopyEnd::of(source), CopyEnd::of(target), box, element_size);
  if (plan.size() == 0) return;
  const DeviceState& own = state_->device();
  if (&source.allocation->device() != &own) check_owner("copy", target, own);
  add_copies(*state_, std::move(plan));
}

void Queue::fill(const Buffer<std::byte>& target, std::span<const std::byte> pattern) const {
  check_owner("fill", slice_of(target), state_->device());
  FillPlan plan{slice_of(target), pattern};
  if (!target.empty()) state_->add(std::move(plan));
}

std::shared_ptr<std::byte> Queue::map_bytes(const Slice& slice, Access access,
                                            std::size_t alignment) const {
  state_->check_not_capturing("map a buffer");
  check_owner("map", slice, state_->device());
  if (size_of(slice) == 0) return nullptr;
  state_->claim(*slice.allocation);
  wait();
  if (state_->device().info().uses_host_memory && slice.offset % alignment == 0) {
    if (auto mapped = map_in_place(*this, slice)) return mapped;
  }
  return map_by_copying(*this, slice, access, alignment);
}

}  // namespace koine
