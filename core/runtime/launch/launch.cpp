#include "runtime/launch/launch.hpp"

#include "runtime/device_state.hpp"
#include "runtime/internals.hpp"
#include "runtime/launch/printer.hpp"
#include "runtime/program/program_state.hpp"
#include "runtime/queue/queue_state.hpp"

namespace koine::detail {
namespace {

using backend::Operand;
using SlotSource = module::Slot::Source;

Operand word32(std::uint64_t value) { return {Operand::Kind::word, 4, value}; }
Operand word64(std::uint64_t value) { return {Operand::Kind::word, 8, value}; }

Operand buffer_operand(const backend::Memory* memory, std::uint64_t offset = 0) {
  return {Operand::Kind::buffer, 8, memory != nullptr ? memory->address + offset : 0, nullptr,
          memory};
}

}  // namespace

CheckedLaunch::CheckedLaunch(const KernelState& kernel, const Binding& binding, const Shape& shape)
    : kernel_{kernel}, binding_{binding}, shape_{shape} {
  const std::uint64_t available = kernel.program().device().info().local_memory_size;
  const auto refuse_local_memory = [&](std::uint64_t needed) {
    fail(Code::limit_exceeded,
         "cannot launch '{}': it needs {} bytes of local memory, but the limit on {} is {}",
         kernel.signature().name, needed, kernel.program().device().description(), available);
  };
  bool has_local_arguments = false;
  for (const Binding::Bound& bound : binding.arguments()) {
    has_offsets_ |= bound.kind == ArgumentView::Kind::buffer && bound.word != 0;
    has_addresses_ |= bound.kind == ArgumentView::Kind::address;
    if (bound.kind != ArgumentView::Kind::local) continue;
    has_local_arguments = true;
    if (bound.word > available) refuse_local_memory(bound.word);
  }
  const std::uint64_t declared = kernel.description().dynamic_local_size;
  dynamic_local_size_ = has_local_arguments ? local_offset(binding.arguments().size()) : declared;
  const std::uint64_t needed = kernel.info().local_memory_size + dynamic_local_size_ - declared;
  if (needed > available) refuse_local_memory(needed);
}

/// Where that argument starts in the dynamic block; past the last one, the block's size.
std::uint64_t CheckedLaunch::local_offset(std::size_t index) const {
  const auto arguments = binding_.arguments();
  std::uint64_t offset = kernel_.description().dynamic_local_size;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].kind != ArgumentView::Kind::local) continue;
    // Kernels cast such pointers to vectors, and `void*` says nothing at all.
    const Type& type = kernel_.signature().parameters[i].type;
    const auto alignment = std::max<std::uint64_t>(type.size == 0 ? 128 : 16, type.alignment);
    offset = divide_up(offset, alignment) * alignment;
    if (i == index) break;
    offset += arguments[i].word;
  }
  return offset;
}

bool CheckedLaunch::lacks_slice_offsets(const module::EntryPoint& entry) const {
  return has_offsets_ && entry.covers == module::EntryPoint::Covers::whole_range &&
         std::ranges::count(kernel_.entries().back().point.slots, SlotSource::slice_offset,
                            &module::Slot::source) > 0;
}

Operand CheckedLaunch::argument_operand(std::size_t index) const {
  const Binding::Bound& bound = binding_.arguments()[index];
  switch (bound.kind) {
    case ArgumentView::Kind::value:
      return {Operand::Kind::bytes, kernel_.signature().parameters[index].type.size, 0,
              binding_.value(bound)};
    case ArgumentView::Kind::address: return {Operand::Kind::address, 8, bound.word};
    case ArgumentView::Kind::local: return {Operand::Kind::local, bound.word};
    case ArgumentView::Kind::buffer: break;
  }
  return buffer_operand(bound.allocation != nullptr ? bound.allocation->memory() : nullptr,
                        bound.word);
}

Operand CheckedLaunch::operand_for(const module::Slot& slot, const Region& region,
                                   const LaunchExtras& extras) const {
  const std::size_t i = slot.index;
  switch (slot.source) {
    case SlotSource::argument: return argument_operand(i);
    case SlotSource::slice_offset: {
      const Binding::Bound& bound = binding_.arguments()[i];
      return word64(bound.kind == ArgumentView::Kind::buffer ? bound.word : 0);
    }
    case SlotSource::local_offset: return word32(local_offset(i));
    case SlotSource::work_dim: return word32(shape_.dimensions);
    case SlotSource::global_size: return word64(shape_.global[i]);
    case SlotSource::global_size_32: return word32(shape_.global[i]);
    case SlotSource::global_offset: return word64(shape_.offset[i]);
    case SlotSource::enqueued_local_size: return word32(region.enqueued_size[i]);
    case SlotSource::group_count: return word64(divide_up(shape_.global[i], shape_.local[i]));
    case SlotSource::first_group: return word64(region.first_group[i]);
    case SlotSource::print_buffer: return buffer_operand(extras.print_buffer);
    case SlotSource::program_variables: return buffer_operand(kernel_.program().variables());
    default: break;
  }
  fail(Code::internal, "'{}' has a hidden parameter that this version of Koine does not know",
       kernel_.signature().name);
}

std::size_t CheckedLaunch::issue(backend::Launcher& launcher, std::vector<Operand>& operands,
                                 const LaunchExtras& extras) const {
  const auto launch_region = [&](const KernelState::Entry& entry, const Region& region) {
    operands.clear();
    for (const module::Slot& slot : entry.point.slots) {
      operands.push_back(operand_for(slot, region, extras));
    }
    launcher.launch({*entry.function, shape_.dimensions, region.groups, region.group_size,
                     dynamic_local_size_, operands, extras.reachable});
  };

  const auto entries = kernel_.entries();
  for (const KernelState::Entry& entry : entries.first(entries.size() - 1)) {
    if (shape_.group_size() > entry.function->largest_group_to_try ||
        lacks_slice_offsets(entry.point)) {
      continue;
    }
    if (const auto region = whole_region(shape_, entry.point, kernel_.limits())) {
      launch_region(entry, *region);
      return 1;
    }
  }
  std::size_t count = 0;
  Regions regions{shape_, entries.back().point.padded, kernel_.limits()};
  for (Region region; regions.next(region); ++count) launch_region(entries.back(), region);
  return count;
}

std::size_t CheckedLaunch::run(backend::Stream& stream, std::vector<Operand>& operands,
                               const backend::Memory* print_buffer) const {
  SharedHeap& heap = kernel_.program().device().shared_heap();
  if (!heap.needs_lending() || !(has_addresses_ || kernel_.may_be_given_addresses())) {
    return issue(stream, operands, {print_buffer});
  }
  std::size_t count = 0;
  heap.lend(stream, [&](std::span<std::byte* const> reachable) {
    count = issue(stream, operands, {print_buffer, reachable});
  });
  return count;
}

void check_device(const KernelState& kernel, const DeviceState& device) {
  if (&kernel.program().device() != &device) {
    fail(Code::invalid_argument, "cannot launch '{}' on {}: it was built for another device, {}",
         kernel.signature().name, device.description(), kernel.program().device().description());
  }
}

void launch(QueueState& queue, const std::shared_ptr<KernelState>& kernel, const Range& range,
            std::span<const ArgumentView> arguments) {
  check_device(*kernel, queue.device());
  const Shape shape = shape_for(range, kernel->description(), kernel->limits());
  QueueState::Turn turn{queue};
  auto& [binding, operands] = turn.scratch();
  binding.bind(*kernel, arguments);
  const CheckedLaunch checked{*kernel, binding, shape};
  if (shape.items() == 0) return;

  for (const Binding::Bound& bound : binding.arguments()) {
    if (bound.allocation != nullptr) turn.use(*bound.allocation);
  }
  if (kernel->prints()) {
    if (!turn.printer()) turn.printer() = std::make_shared<Printer>(nullptr);
    turn.hold([printer = turn.printer(), stored = StoredLaunch{kernel, binding, shape}](
                  backend::Stream& stream) { printer->run(stream, stored); });
  } else if (backend::Stream* stream = turn.direct()) {
    checked.run(*stream, operands);
  } else {
    turn.hold([stored = StoredLaunch{kernel, binding, shape}](backend::Stream& later) {
      std::vector<Operand> own_operands;
      stored.checked().run(later, own_operands);
    });
  }
}

}  // namespace koine::detail
