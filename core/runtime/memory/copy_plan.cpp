#include "runtime/memory/copy_plan.hpp"

#include <algorithm>
#include <bit>

#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"

namespace koine::detail {
namespace {

/// `a * b + c`, or the largest number if that overflows.
std::uint64_t saturated_multiply_add(std::uint64_t a, std::uint64_t b, std::uint64_t c) {
  const bool overflows = b != 0 && a > (UINT64_MAX - c) / b;
  return overflows ? UINT64_MAX : a * b + c;
}

/// Narrows `end` to the bytes from the box's first element to its last.
void place_box(const char* action, const char* role, CopyEnd& end, const CopyBox& box,
               const CopyBox::Side& side, std::size_t element_size) {
  const std::uint64_t row_pitch = side.row_pitch != 0 ? side.row_pitch : box.width;
  const std::uint64_t slice_extent = saturated_multiply_add(box.height - 1, row_pitch, box.width);
  const std::uint64_t slice_pitch = side.slice_pitch != 0
                                        ? std::uint64_t{side.slice_pitch}
                                        : saturated_multiply_add(box.height, row_pitch, 0);
  if (row_pitch < box.width || slice_pitch < slice_extent) {
    fail(Code::out_of_range,
         "cannot {}: with a row pitch of {} and a slice pitch of {}, the {}'s rows of {} elements "
         "overlap",
         action, row_pitch, slice_pitch, role, std::uint64_t{box.width});
  }
  const std::uint64_t extent = saturated_multiply_add(box.depth - 1, slice_pitch, slice_extent);
  const std::uint64_t elements = end.size / element_size;
  if (side.offset > elements || extent > elements - side.offset) {
    fail(Reason::outside_memory, "cannot {}: the box needs {} elements of the {}, which has {}",
         action, saturated_multiply_add(1, extent, side.offset), role, elements);
  }
  end.offset += side.offset * element_size;
  end.size = extent * element_size;
  end.row_pitch = row_pitch * element_size;
  end.slice_pitch = slice_pitch * element_size;
}

void merge_dimensions(CopyPlan& plan) {
  const auto both = [&plan](const auto& holds) { return holds(plan.source) && holds(plan.target); };
  if (plan.rows == 1) {
    plan.source.row_pitch = plan.source.slice_pitch;
    plan.target.row_pitch = plan.target.slice_pitch;
    std::swap(plan.rows, plan.slices);
  }
  if (both([&](const CopyEnd& end) { return end.slice_pitch == plan.rows * end.row_pitch; })) {
    plan.rows *= std::exchange(plan.slices, 1);
  }
  if (both([&](const CopyEnd& end) { return end.row_pitch == plan.width; })) {
    plan.width *= std::exchange(plan.rows, 1);
    if (plan.slices > 1) merge_dimensions(plan);
  }
}

/// The shortest beginning of `pattern` that drivers can repeat to make all of it, or all of it.
std::span<const std::byte> shortest_period(std::span<const std::byte> pattern) {
  for (const std::size_t period : {1, 2, 4}) {
    if (pattern.size() % period == 0 &&
        std::equal(pattern.begin() + static_cast<std::ptrdiff_t>(period), pattern.end(),
                   pattern.begin())) {
      return pattern.first(period);
    }
  }
  return pattern;
}

}  // namespace

CopyPlan CopyPlan::make(const char* action, CopyEnd source, CopyEnd target,
                        const std::optional<CopyBox>& box, std::size_t element_size) {
  CopyPlan plan{std::move(source), std::move(target)};
  if (!box) {
    if (plan.source.size != plan.target.size) {
      fail(Code::out_of_range,
           "cannot {}: the source has {} elements and the target {}; Buffer::slice chooses a part",
           action, plan.source.size / element_size, plan.target.size / element_size);
    }
    plan.width = plan.source.size;
  } else if (box->width != 0 && box->height != 0 && box->depth != 0) {
    place_box(action, "source", plan.source, *box, box->source, element_size);
    place_box(action, "target", plan.target, *box, box->target, element_size);
    plan.width = box->width * element_size;
    plan.rows = box->height;
    plan.slices = box->depth;
    merge_dimensions(plan);
  }
  return plan;
}

backend::Transfer CopyPlan::transfer(std::uint64_t slice) const {
  const auto side_of = [slice](const CopyEnd& end) -> backend::Transfer::Side {
    return {end.allocation ? end.allocation->memory() : nullptr, end.host,
            end.offset + slice * end.slice_pitch, end.row_pitch};
  };
  return {side_of(source), side_of(target), width, rows, may_block};
}

void CopyPlan::issue(backend::Stream& stream) const {
  for (std::uint64_t slice = 0; slice < slices; ++slice) stream.copy(transfer(slice));
}

bool CopyPlan::may_overlap() const {
  // OpenCL refuses even disjoint boxes of one buffer when their pitches differ.
  return source.allocation == target.allocation &&
         (rows > 1 || (source.offset < target.offset + target.size &&
                       target.offset < source.offset + source.size));
}

std::array<CopyPlan, 2> CopyPlan::through(CopyEnd between) const {
  between.row_pitch = width;
  between.slice_pitch = width * rows;
  return {CopyPlan{source, between, width, rows, slices},
          CopyPlan{between, target, width, rows, slices}};
}

FillPlan::FillPlan(Slice target, std::span<const std::byte> pattern) : target_{std::move(target)} {
  if (pattern.empty() || size_of(target_) % pattern.size() != 0) {
    fail(Code::invalid_argument, "cannot fill {} bytes with a pattern of {}", size_of(target_),
         pattern.size());
  }
  const auto period = shortest_period(pattern);
  pattern_.assign(period.begin(), period.end());
}

void FillPlan::issue(backend::Stream& stream) const {
  const backend::Memory* memory = target_.allocation->memory();
  const std::uint64_t start = target_.offset;
  const std::size_t period = pattern_.size();
  if (period <= 4 && std::has_single_bit(period) && start % period == 0) {
    stream.fill(*memory, start, target_.size, pattern_);
    return;
  }
  // Drivers repeat nothing longer, so one element is spelled out and then doubled.
  const std::size_t step = (start | period) % 4 == 0 ? 4 : 1;
  for (std::size_t done = 0; done < period; done += step) {
    stream.fill(*memory, start + done, step, std::span{pattern_}.subspan(done, step));
  }
  for (std::uint64_t done = period; done < target_.size; done *= 2) {
    stream.copy({.source = {.memory = memory, .offset = start},
                 .target = {.memory = memory, .offset = start + done},
                 .width = std::min(done, target_.size - done)});
  }
}

void check_owner(const char* action, const Slice& slice, const DeviceState& device) {
  if (slice.allocation && &slice.allocation->device() != &device) {
    fail(Reason::wrong_device, "cannot {}: the buffer belongs to another device, {}, not to {}",
         action, slice.allocation->device().description(), device.description());
  }
}

}  // namespace koine::detail
