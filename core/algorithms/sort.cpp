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

/// Moves everything to and fro between the data and spare memory, by one digit after another.
class Passes {
 public:
  Passes(const Queue& queue, const Algorithm& algorithm, Inputs inputs, const KeysAndValues& data,
         std::uint32_t first_bit, std::uint32_t end_bit)
      : queue_{queue},
        algorithm_{algorithm},
        inputs_{std::move(inputs)},
        first_bit_{first_bit},
        end_bit_{end_bit},
        count_{static_cast<std::uint32_t>(divide_up(end_bit - first_bit, digit_bits))},
        chunk_size_{chunk_size(queue.device(), algorithm.tiling, inputs_.count())},
        chunks_{divide_up(inputs_.count(), chunk_size_)},
        from_{data},
        to_{{queue, data.keys.size()},
            data.values.empty() ? Buffer<std::byte>{}
                                : Buffer<std::byte>{queue, data.values.size()}} {}

  void run() && { algorithm_.tiling.looks_back ? look_back() : count_chunks(); }

 private:
  void count_chunks() {
    const Buffer<std::uint64_t> table{queue_, chunks_ * digits};
    if (starts_in_spare()) queue_.copy(from_.keys, to_.keys);
    move_to_start();
    for (std::uint32_t pass = 0; pass < count_; ++pass) {
      launch("koine_count_digits", chunks_, shift_of(pass), mask_of(pass), table);
      exclusive_scan(queue_, table, table);
      launch("koine_scatter", chunks_, shift_of(pass), mask_of(pass), table, to_.keys, from_.values,
             to_.values);
      std::swap(from_, to_);
    }
  }

  /// As sort_looking_back.cl lays out its tiles and its tables.
  void look_back() {
    const Tiling& tiling = algorithm_.tiling;
    const std::uint64_t tiles =
        inputs_.count() / tiling.tile() +
        divide_up(inputs_.count() % tiling.tile(), tiling.threads * divide_up(tiling.rows, 4));
    const std::uint64_t totals_size = std::uint64_t{count_} * (digits + 1);
    const Buffer<std::uint64_t> tables{queue_, tiles * digits + totals_size, 0};
    const Buffer<std::uint64_t> totals = tables.slice(tiles * digits, totals_size);
    launch("koine_count_all_digits", chunks_, first_bit_, mask_of(count_ - 1), count_, totals,
           starts_in_spare() ? to_.keys : Buffer<std::byte>{});
    move_to_start();
    for (std::uint32_t pass = 0; pass < count_; ++pass) {
      launch("koine_sweep", tiles, shift_of(pass), mask_of(pass), pass, totals, tables, to_.keys,
             from_.values, to_.values);
      std::swap(from_, to_);
    }
  }

  /// So that the last pass ends in the data.
  bool starts_in_spare() const { return count_ % 2 != 0; }
  /// The keys have been copied already.
  void move_to_start() {
    if (!starts_in_spare()) return;
    if (!from_.values.empty()) queue_.copy(from_.values, to_.values);
    std::swap(from_, to_);
  }

  std::uint32_t shift_of(std::uint32_t pass) const { return first_bit_ + pass * digit_bits; }
  std::uint32_t mask_of(std::uint32_t pass) const {
    return (1U << std::min(digit_bits, end_bit_ - shift_of(pass))) - 1;
  }

  template <class... Arguments>
  void launch(std::string_view kernel, std::uint64_t groups, const Arguments&... arguments) {
    inputs_.replace_main(from_.keys);
    inputs_.launch(queue_, algorithm_.program.kernel(kernel),
                   algorithm_.tiling.range(queue_.device(), groups), chunk_size_, arguments...);
  }

  const Queue& queue_;
  const Algorithm& algorithm_;
  Inputs inputs_;
  std::uint32_t first_bit_;
  std::uint32_t end_bit_;
  std::uint32_t count_;
  std::uint64_t chunk_size_;
  std::uint64_t chunks_;
  KeysAndValues from_;
  KeysAndValues to_;
};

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
    first_build = std::async(std::launch::async | std::launch::deferred, [&algorithm] {
      algorithm.program.kernel(algorithm.tiling.looks_back ? "koine_sweep" : "koine_scatter");
    });
  }

  KeysAndValues data{keys.bytes, values != nullptr ? values->bytes : Buffer<std::byte>{}};
  // An array must stay as it is while the keys are looked up in it.
  inputs.replace_main({});
  inputs.copy_those_in(queue, data.keys);
  inputs.copy_those_in(queue, data.values);
  const bool is_misaligned =
      slice_of(data.values).offset % carried_word_size(formula.carried_size) != 0;
  if (is_misaligned) data.values = copy_of(queue, data.values);

  Passes{queue, algorithm, std::move(inputs), data, order.first_bit, end_bit}.run();
  if (is_misaligned && values != nullptr) queue.copy(data.values, values->bytes);
}

}  // namespace koine::detail
