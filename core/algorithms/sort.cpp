#include <algorithm>
#include <future>
#include <koine/error.hpp>

#include "algorithms/inputs.hpp"
#include "algorithms/kernel_source.hpp"
#include "algorithms/programs.hpp"
#include "support/arithmetic.hpp"
#include "support/formatted.hpp"

namespace koine::detail {
namespace {

struct KeysAndValues {
  Buffer<std::byte> keys;
  Buffer<std::byte> values;  ///< Null if there are none.
};

std::uint64_t chunk_size(const Device& device, const Tiling& tiling, std::uint64_t count) {
  const std::uint64_t tile = tiling.tile_size(device, count);
  // Each series has a table of its own to fill, so it must be much longer than that.
  if (tiling.is_serial()) return std::max(tile, std::uint64_t{4} * digits);
  constexpr std::uint32_t chunks_per_unit = 12;
  return tile * divide_up(count, tile * device.info().compute_units * chunks_per_unit);
}

/// Each pass counts its digits in every chunk, and then moves everything between `data` and spare
/// memory.
void run_passes(const Queue& queue, const Algorithm& algorithm, Inputs inputs,
                const KeysAndValues& data, std::uint32_t first_bit, std::uint32_t end_bit) {
  const std::uint64_t size = chunk_size(queue.device(), algorithm.tiling, inputs.count());
  const std::uint64_t chunks = divide_up(inputs.count(), size);
  const Range range = algorithm.tiling.range(queue.device(), chunks);
  const Buffer<std::uint64_t> table{queue, chunks * digits};
  KeysAndValues from = data;
  KeysAndValues to{{queue, data.keys.size()}, {}};
  if (!data.values.empty()) to.values = {queue, data.values.size()};

  for (std::uint32_t shift = first_bit; shift < end_bit; shift += digit_bits) {
    const std::uint32_t mask = (1U << std::min(digit_bits, end_bit - shift)) - 1;
    inputs.replace_main(from.keys);
    inputs.launch(queue, algorithm.program.kernel("koine_count_digits"), range, size, shift, mask,
                  table);
    exclusive_scan(queue, table, table);
    inputs.launch(queue, algorithm.program.kernel("koine_scatter"), range, size, shift, mask, table,
                  to.keys, from.values, to.values);
    std::swap(from, to);
  }
  // An odd number of passes ends in the spare memory.
  if (from.keys == data.keys) return;
  queue.copy(from.keys, to.keys);
  if (!from.values.empty()) queue.copy(from.values, to.values);
}

void check_sort(const Elements& keys, const Elements* values, HostType key, const Order& order,
                const Inputs& inputs) {
  const auto refuse = [](const std::string& why) {
    throw Error{Error::Code::invalid_argument, why};
  };
  if (key.kind != Type::Kind::number || key.lanes != 1)
    refuse("a sort's key must be a scalar: call sort<Key> with its type, and give Order::key");
  const std::uint32_t width = 8 * key.size;
  if (const std::uint32_t end = order.end_bit.value_or(width);
      order.first_bit > end || end > width) {
    refuse(formatted("a key of {} bits has no bits from {} up to {}", width, order.first_bit, end));
  }
  if (values != nullptr && values->count() != keys.count()) {
    refuse(
        formatted("a sort of {} keys needs as many values, not {}", keys.count(), values->count()));
  }
  if (values != nullptr && overlap(keys.bytes, values->bytes))
    refuse("a sort's keys and values must not overlap");
  if (const auto& slots = inputs.slots();
      slots.size() > 1 && slots[1].role == InputSlot::Role::element) {
    refuse(formatted(
        "a sort moves its keys, so they have no index for the input '{}': give it as Input::array",
        slots[1].name));
  }
}

}  // namespace

void sort(const Queue& queue, const Elements& keys, const Elements* values, HostType key,
          const Order& order) {
  Inputs inputs{keys, order.element_type, order.with};
  check_sort(keys, values, key, order, inputs);
  const Formula formula{.kind = Formula::Kind::sort,
                        .inputs = inputs.slots(),
                        .declarations = order.declarations,
                        .result = NamedType{key},
                        .value = order.key,
                        .is_descending = order.is_descending,
                        .carried_size = values != nullptr ? values->type.size : 0};
  const std::uint32_t end_bit = order.end_bit.value_or(8 * key.size);
  if (keys.count() == 0 || order.first_bit == end_bit) return note_formula(formula);

  bool is_new = false;
  const Algorithm& algorithm = algorithm_for(queue.device(), formula, &is_new);
  // The largest kernel is built while the others are.
  std::future<void> first_build;
  if (is_new) {
    first_build = std::async(std::launch::async | std::launch::deferred,
                             [&algorithm] { algorithm.program.kernel("koine_scatter"); });
  }

  KeysAndValues data{keys.bytes, values != nullptr ? values->bytes : Buffer<std::byte>{}};
  // An array must stay as it is while the keys are looked up in it.
  inputs.replace_main({});
  inputs.copy_those_in(queue, data.keys);
  inputs.copy_those_in(queue, data.values);
  const bool is_misaligned =
      slice_of(data.values).offset % carried_word_size(formula.carried_size) != 0;
  if (is_misaligned) data.values = copy_of(queue, data.values);

  run_passes(queue, algorithm, std::move(inputs), data, order.first_bit, end_bit);
  if (is_misaligned && values != nullptr) queue.copy(data.values, values->bytes);
}

}  // namespace koine::detail
