#include "algorithms/tiling.hpp"

#include <algorithm>

#include "support/arithmetic.hpp"

namespace koine::detail {
namespace {

/// A run is one access of this size.
constexpr std::uint32_t run_bytes = 16;
/// Larger values would not fit in registers.
constexpr std::uint32_t largest_in_groups = 128;
/// More would take too long to compile.
constexpr std::uint32_t most_items = 64;

bool is_cpu(const Device& device) { return device.info().type == DeviceInfo::Type::cpu; }

}  // namespace

Style Style::of(const Device& device) {
  const DeviceInfo& info = device.info();
  if (info.sub_group_size <= 1) return {};
  return {info.sub_group_size, info.has_group_progress, info.local_memory_size >= 96U << 10};
}

Tiling::Tiling(const Formula& formula, const Style& style) {
  std::uint32_t widest = 0;
  std::uint64_t loaded = 0;
  for (const InputSlot& input : formula.inputs) {
    if (input.role != InputSlot::Role::element) continue;
    widest = std::max(widest, input.type.size);
    loaded += input.type.size;
  }
  const std::uint32_t result = formula.result.size;
  if (style.lanes == 0 || std::max<std::uint64_t>(loaded, result) > largest_in_groups) return;
  const auto share_out = [&](std::uint32_t item_bytes, std::uint32_t kept) {
    run = std::max(run_bytes / std::max(widest, kept), 1U);
    const std::uint32_t each = std::max(static_cast<std::uint32_t>(loaded), kept);
    rows = std::clamp(item_bytes / (run * each), 1U, most_items / run);
  };
  // Large tiles keep the chain of look-backs short; without one, smaller tiles fit more devices.
  looks_back = style.looks_back;
  threads = looks_back ? 512 : 256;
  switch (formula.kind) {
    case Formula::Kind::reduce_segments: threads = 128; [[fallthrough]];
    case Formula::Kind::reduce:
      // A run becomes one value at once, and each row's goes through shuffles.
      share_out(128, 1);
      rows = std::min(rows, largest_in_groups / result);
      break;
    case Formula::Kind::inclusive_scan:
    case Formula::Kind::exclusive_scan: share_out(looks_back ? 256 : 128, result); break;
    case Formula::Kind::copy_if:
      // A tile takes 64 or 32 KB of local memory, so that a few share a compute unit.
      threads = 256;
      share_out(style.has_large_local_memory ? 256 : 128, result);
      break;
    case Formula::Kind::sort:
      // The larger a tile, the longer the runs that are written together. A tile for 512 work-items
      // needs 66 KB of local memory.
      threads = style.has_large_local_memory ? 512 : 256;
      rows = 96 / std::max({widest, formula.carried_size, 4U});
      break;
  }
  lanes = rows != 0 ? style.lanes : 0;
  looks_back = looks_back && !is_serial();
}

std::uint64_t Tiling::tile_size(const Device& device, std::uint64_t count) const {
  if (!is_serial()) return tile();
  return std::max<std::uint64_t>(divide_up(count, series_count(device)),
                                 is_cpu(device) ? 4096 : 256);
}

Range Tiling::range(const Device& device, std::uint64_t tiles) const {
  if (!is_serial()) return Range{tiles * threads}.local(threads);
  return is_cpu(device) ? Range{tiles}.local(1) : Range{tiles};
}

std::uint64_t series_count(const Device& device) {
  // A CPU's cores want a few long series each, for balance; a GPU's want thousands.
  return std::uint64_t{device.info().compute_units} * (is_cpu(device) ? 4 : 256);
}

}  // namespace koine::detail
