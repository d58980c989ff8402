#include "runtime/command/launch.hpp"

#include <cstring>

#include "module/argument_details.hpp"
#include "runtime/base/checks.hpp"
#include "runtime/base/internals.hpp"
#include "runtime/memory/device_state.hpp"
#include "runtime/memory/image_state.hpp"
#include "runtime/program/program_state.hpp"

namespace koine::detail {
namespace {

using backend::Operand;
using SlotSource = module::Slot::Source;

Operand word32(std::uint64_t value) { return {Operand::Kind::word, 4, value}; }
Operand word64(std::uint64_t value) { return {Operand::Kind::word, 8, value}; }

template <class T>
Operand bytes_operand(const T& value) {
  return {Operand::Kind::bytes, sizeof value, 0, reinterpret_cast<const std::byte*>(&value)};
}

Operand buffer_operand(const backend::Memory* memory, std::uint64_t offset = 0) {
  return {Operand::Kind::buffer, 8, memory != nullptr ? memory->address + offset : 0, nullptr,
          memory};
}

}  // namespace

void check_device(const KernelState& kernel, const DeviceState& device) {
  if (&kernel.program().device() != &device) {
    fail(Reason::wrong_device, "cannot launch '{}' on {}: it was built for another device, {}",
         kernel.signature().name, device.description(), kernel.program().device().description());
  }
}

const Shape& ShapeMemo::shape_for(const Range& range, const KernelState& kernel) {
  if (kernel.serial() != kernel_serial_ || range != range_) {
    shape_ = detail::shape_for(range, kernel.description(), kernel.limits());
    kernel_serial_ = kernel.serial();
    range_ = range;
  }
  return shape_;
}

CheckedLaunch::CheckedLaunch(const KernelState& kernel, const Binding& binding, const Shape& shape)
    : kernel_{kernel}, binding_{binding}, shape_{shape} {
  const std::uint64_t available = kernel.program().device().info().local_memory_size;
  const auto refuse_local_memory = [&](std::uint64_t needed) {
    fail(Reason::local_memory,
         "cannot launch '{}': it needs {} bytes of local memory, but the limit on {} is {}",
         kernel.signature().name, needed, kernel.program().device().description(), available);
  };
  bool has_local_arguments = false;
  for (const Binding::Bound& bound : binding.arguments()) {
    has_offsets_ |= bound.allocation != nullptr && bound.word != 0;
    has_addresses_ |= bound.kind == ArgumentView::Kind::address;
    if (bound.kind != ArgumentView::Kind::local) continue;
    has_local_arguments = true;
    if (bound.word > available) refuse_local_memory(bound.word);
  }
  const std::uint64_t declared = kernel.description().dynamic_local_size;
  dynamic_local_size_ = has_local_arguments ? local_offset(binding.arguments().size()) : declared;
  const std::uint64_t needed = kernel.info().local_memory_size + dynamic_local_size_ - declared;
  if (needed > available) refuse_local_memory(needed);
  // The optimiser builds better variants, and no launch waits for those.
  if (kernel.history() == nullptr) kernel.prepare_for(shape.items());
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

bool CheckedLaunch::needs_slice_offsets() const {
  return has_offsets_ && std::ranges::count(kernel_.entries().back().variant.slots,
                                            SlotSource::slice_offset, &module::Slot::source) > 0;
}

Operand CheckedLaunch::argument_operand(std::size_t index) const {
  const Binding::Bound& bound = binding_.arguments()[index];
  switch (bound.kind) {
    case ArgumentView::Kind::value:
      return {Operand::Kind::bytes, kernel_.signature().parameters[index].type.size, 0,
              binding_.value(bound)};
    case ArgumentView::Kind::address: return {Operand::Kind::address, 8, bound.word};
    case ArgumentView::Kind::local: return {Operand::Kind::local, bound.word};
    case ArgumentView::Kind::queue: return word64(1);
    case ArgumentView::Kind::sampler: {
      const std::uint64_t number = samplers(index + 1).size();
      const bool has_texture = number <= module::texture_count;
      return word32(bound.word | (has_texture ? number << module::sampler_texture_shift : 0));
    }
    case ArgumentView::Kind::buffer:
    case ArgumentView::Kind::image:
    case ArgumentView::Kind::pipe: break;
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
      return word64(bound.allocation != nullptr ? bound.word : 0);
    }
    case SlotSource::local_offset: return word32(local_offset(i));
    case SlotSource::work_dim: return word32(shape_.dimensions);
    case SlotSource::global_size: return word64(shape_.global[i]);
    case SlotSource::global_size_32: return word32(shape_.global[i]);
    case SlotSource::global_offset: return word64(shape_.offset[i]);
    case SlotSource::enqueued_local_size: return word32(region.enqueued_size[i]);
    case SlotSource::group_count: return word64(divide_up(shape_.global[i], shape_.local[i]));
    case SlotSource::first_group: return word64(region.first_group[i]);
    case SlotSource::report_buffer: return buffer_operand(extras.report_buffer);
    case SlotSource::program_variables: return buffer_operand(kernel_.program().variables());
    case SlotSource::image_shape:
      return bytes_operand(static_cast<ImageState*>(binding_.arguments()[i].resource)->shape());
    case SlotSource::image_textures: {
      static constexpr module::ImageTextures none{};
      return bytes_operand(extras.textures.empty() ? none : extras.textures[i]);
    }
    case SlotSource::enqueue_buffer: return buffer_operand(extras.enqueue_buffer);
    case SlotSource::ticket: return word32(extras.ticket);
    case SlotSource::argument_size: return word64(binding_.arguments()[i].size);
    case SlotSource::child_table: return buffer_operand(extras.child_table);
    case SlotSource::group_rows: return word32(region.group_size[1]);
    case SlotSource::argument_details: return buffer_operand(extras.argument_details);
  }
  fail(Code::internal, "'{}' has a hidden parameter that this version of Koine does not know",
       kernel_.signature().name);
}

void CheckedLaunch::issue_region(backend::Launcher& launcher, const LoadedEntry& entry,
                                 const Region& region, std::vector<Operand>& operands,
                                 const LaunchExtras& extras) const {
  operands.resize(entry.variant.slots.size());
  Operand* next = operands.data();
  // Built in place: copying each from a temporary took a fifth of a launch's time.
  for (const module::Slot& slot : entry.variant.slots) {
    new (next++) Operand{operand_for(slot, region, extras)};
  }
  launcher.launch({*entry.function(), shape_.dimensions, region.groups,
                   folded(region.group_size, kernel_.limits()), dynamic_local_size_, operands,
                   extras.reachable, entry.variant.may_start_early});
}

std::size_t CheckedLaunch::issue(backend::Launcher& launcher, std::vector<Operand>& operands,
                                 const LaunchExtras& extras) const {
  const auto entries = kernel_.entries();
  const LaunchFacts facts{shape_, kernel_.limits(), needs_slice_offsets()};
  const LoadedEntry* entry = entries.data();
  for (; entry != &entries.back(); ++entry) {
    const backend::Function* function = entry->function();
    if (function == nullptr || shape_.group_size() > function->largest_group_to_try) continue;
    const Fit fit = fit_of(entry->variant, facts);
    if (!fit.meets_conditions) continue;
    if (!fit.whole) break;
    issue_region(launcher, *entry, *fit.whole, operands, extras);
    return 1;
  }
  std::size_t count = 0;
  Regions regions{shape_, entry->variant.padded, kernel_.limits()};
  for (Region region; regions.next(region); ++count) {
    issue_region(launcher, *entry, region, operands, extras);
  }
  return count;
}

std::optional<Placement> CheckedLaunch::placement_for(const module::Rewrite& rewrite,
                                                      const LoadedEntry& entry) const {
  // No more than the driver promises: a launch that it refused would have worked without this.
  const auto region = region_of(rewrite, {shape_, kernel_.limits(), needs_slice_offsets()},
                                entry.function()->info.max_group_size);
  if (!region) return std::nullopt;
  return Placement{&entry, *region};
}

/// Any large number may be an address, if only in disguise. A small one is mostly a count.
bool CheckedLaunch::has_address_as_number() const {
  const std::vector<Parameter>& parameters = kernel_.signature().parameters;
  SharedHeap& heap = kernel_.program().device().shared_heap();
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Type& type = parameters[i].type;
    if (parameters[i].kind != Parameter::Kind::value ||
        (type.scalar != Scalar::u64 && type.scalar != Scalar::i64)) {
      continue;
    }
    for (std::size_t lane = 0; lane < type.lanes; ++lane) {
      std::int64_t number = 0;
      std::memcpy(&number, binding_.value(binding_.arguments()[i]) + lane * sizeof number,
                  sizeof number);
      if (number < INT32_MIN || number > UINT32_MAX ||
          heap.contains(std::bit_cast<const std::byte*>(number))) {
        return true;
      }
    }
  }
  return false;
}

bool CheckedLaunch::borrows_shared_memory() const {
  return kernel_.program().device().shared_heap().needs_lending() &&
         (has_addresses_ || kernel_.may_be_given_addresses() || has_address_as_number());
}

std::vector<std::uint32_t> CheckedLaunch::samplers(std::size_t count) const {
  std::vector<std::uint32_t> flags = kernel_.program().module().samplers;
  for (const Binding::Bound& bound : binding_.arguments().first(count)) {
    if (bound.kind == ArgumentView::Kind::sampler)
      flags.push_back(static_cast<std::uint32_t>(bound.word));
  }
  return flags;
}

std::vector<module::ImageTextures> CheckedLaunch::prepare_images(backend::Stream& stream) const {
  if (!kernel_.takes_images()) return {};
  const auto arguments = binding_.arguments();
  const std::vector<std::uint32_t> flags = samplers(arguments.size());
  std::vector<module::ImageTextures> textures(arguments.size());
  for (const module::Slot& slot : kernel_.entries().back().variant.slots) {
    if (slot.source != SlotSource::image_textures) continue;
    if (kernel_.signature().parameters[slot.index].is_written) continue;
    auto& image = static_cast<ImageState&>(*arguments[slot.index].resource);
    for (std::size_t i = 0; i < std::min<std::size_t>(flags.size(), module::texture_count); ++i) {
      textures[slot.index][i] = image.texture_for(stream, flags[i]);
    }
  }
  for (ImageState* image : written_images()) image->note_written();
  return textures;
}

bool CheckedLaunch::may_use_textures() const {
  const auto arguments = binding_.arguments();
  const auto is_linear = [](std::uint32_t flags) {
    return (flags & static_cast<std::uint32_t>(Sampler::Filter::linear)) != 0;
  };
  const auto suits_textures = [](const Binding::Bound& bound) {
    return bound.kind == ArgumentView::Kind::image &&
           static_cast<const ImageState*>(bound.resource)->suits_textures();
  };
  return std::ranges::any_of(samplers(arguments.size()), is_linear) &&
         std::ranges::any_of(arguments, suits_textures);
}

std::vector<ImageState*> CheckedLaunch::written_images() const {
  std::vector<ImageState*> images;
  const auto arguments = binding_.arguments();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].kind == ArgumentView::Kind::image &&
        kernel_.signature().parameters[i].is_written) {
      images.push_back(static_cast<ImageState*>(arguments[i].resource));
    }
  }
  return images;
}

/// Few kernels have that many parameters, so this simply waits for the launch to end.
void CheckedLaunch::with_details(backend::Stream& stream, LaunchExtras extras,
                                 const std::function<void(const LaunchExtras&)>& work) const {
  std::vector<module::ArgumentDetails> details;
  for (const Binding::Bound& bound : binding_.arguments()) {
    const bool is_image = bound.kind == ArgumentView::Kind::image;
    details.push_back(
        {is_image ? static_cast<ImageState*>(bound.resource)->shape() : module::ImageShape{},
         bound.allocation != nullptr ? bound.word : 0, bound.size});
  }
  DeviceState& device = kernel_.program().device();
  const std::span bytes = std::as_writable_bytes(std::span{details});
  const auto buffer = device.pool().allocate(backend::Memory::Kind::device, bytes.size());
  device.copy_now({{.host = bytes.data()}, {.memory = buffer.get()}, bytes.size()});
  extras.argument_details = buffer.get();
  work(extras);
  stream.wait();
}

void CheckedLaunch::watch(backend::Stream& stream, const std::function<void()>& work) const {
  const std::string& name = kernel_.signature().name;
  if (!shape_.has_whole_groups()) {
    remark_on_races(
        formatted("the range of '{}' ends in a short group, which runs apart: its races with the "
                  "other groups are not seen",
                  name));
  }
  watch_for_races(name, [&] {
    work();
    stream.wait();
  });
}

void CheckedLaunch::with_memory_ready(backend::Stream& stream,
                                      const std::function<void(const LaunchExtras&)>& work) const {
  const std::vector<module::ImageTextures> textures = prepare_images(stream);
  const auto work_reaching = [&](std::span<std::byte* const> reachable) {
    const LaunchExtras extras{.reachable = reachable, .textures = textures};
    kernel_.takes_details() ? with_details(stream, extras, work) : work(extras);
  };
  if (kernel_.limits().is_watched) {
    watch(stream, [&] { work_reaching({}); });
  } else if (borrows_shared_memory()) {
    kernel_.program().device().shared_heap().lend(stream, work_reaching);
  } else {
    work_reaching({});
  }
}

bool CheckedLaunch::needs_memory_readied() const {
  return kernel_.takes_images() || kernel_.takes_details() || borrows_shared_memory() ||
         kernel_.limits().is_watched;
}

void CheckedLaunch::run(backend::Stream& stream, std::vector<Operand>& operands,
                        const Placement& placement) const {
  const auto work = [&](const LaunchExtras& extras) {
    issue_region(stream, *placement.entry, placement.region, operands, extras);
  };
  needs_memory_readied() ? with_memory_ready(stream, work) : work({});
}

std::size_t CheckedLaunch::run(backend::Stream& stream, std::vector<Operand>& operands) const {
  if (!needs_memory_readied()) return issue(stream, operands);
  std::size_t count = 0;
  with_memory_ready(stream,
                    [&](const LaunchExtras& extras) { count = issue(stream, operands, extras); });
  return count;
}

}  // namespace koine::detail
