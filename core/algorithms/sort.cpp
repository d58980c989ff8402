#include <algorithm>
#include <future>
#include <koine/error.hpp>

#include "algorithms/kernel_source.hpp"
#include "support/formatted.hpp"

namespace koine::detail {
namespace {

constexpr std::uint32_t digit_bits = 8;
constexpr std::uint32_t digits = 1U << digit_bits;

/// `digit_of`, from the bits of the key as an unsigned number that sorts as the key does.
std::string digit_function(HostType key, bool is_descending) {
  const std::uint32_t bits = 8 * key.size;
  const bool is_floating = key.scalar >= Scalar::f16;
  const bool is_signed = key.scalar == Scalar::i8 || key.scalar == Scalar::i16 ||
                         key.scalar == Scalar::i32 || key.scalar == Scalar::i64;
  const char* flip = is_floating ? "bits & top ? (Bits)-1 : top" : is_signed ? "top" : "0";
  return formatted(
      "typedef {0} Bits;\n"
      "uint digit_of(Element x, uint shift) {{\n"
      "  const Bits bits = as_{0}(key_of(x)), top = (Bits)1 << {1};\n"
      "  return ({2}(bits ^ ({3})) >> shift) & (DIGITS - 1);\n"
      "}}\n",
      bits == 8    ? "uchar"
      : bits == 16 ? "ushort"
      : bits == 32 ? "uint"
                   : "ulong",
      bits - 1, is_descending ? "~" : "", flip);
}

/// Values are only moved, so any type of their size and alignment will do.
std::string carried_type(const Elements* values) {
  if (values == nullptr) return "#define HAS_VALUES 0\ntypedef uchar Carried;\n";
  const std::uint32_t size = values->type.size;
  const std::uint64_t offset = slice_of(values->bytes).offset;
  const auto divides = [&](std::uint32_t word) { return size % word == 0 && offset % word == 0; };
  const std::uint32_t word = divides(8) ? 8 : divides(4) ? 4 : 1;
  return formatted("#define HAS_VALUES 1\ntypedef struct {{ {} words[{}]; }} Carried;\n",
                   word == 8   ? "ulong"
                   : word == 4 ? "uint"
                               : "uchar",
                   size / word);
}

struct SortPlan {
  Program program;
  std::uint64_t chunk_size;
  std::uint64_t chunks;
  Range range;
  std::future<void> first_build;  ///< Of the largest kernel, while the others are built too.
};

SortPlan plan_sort(const Device& device, const Elements& keys, const Elements* values, HostType key,
                   const Order& order) {
  // The larger a tile, the longer the runs that are written together. A tile for 512
  // work-items needs 66 KB of local memory.
  const std::uint32_t threads = device.info().local_memory_size >= 96U << 10 ? 512 : 256;
  constexpr std::uint32_t item_bytes = 96;
  constexpr std::uint32_t chunks_per_unit = 12;

  const std::uint32_t widest =
      std::max({keys.type.size, values != nullptr ? values->type.size : 0, 4U});
  const std::uint32_t items = item_bytes / widest;
  const std::uint32_t lanes = warp_lanes(device);
  const bool is_serial = lanes == 0 || items == 0;
  const std::string carried = carried_type(values);
  std::future<void> first_build;
  const auto build = [&] {
    AlgorithmSource source{order.declarations};
    source.add_type("Element", keys.type, order.element_type, "Order::element_type");
    source.add_type("Key", key, "", "");
    source.add_function("koine_Key koine_key_of(koine_Element x)", key, order.key, "Order::key");
    Program program = source.build(
        device,
        formatted("#define DIGITS {}\n#define THREADS {}\n#define LANES {}\n#define ITEMS {}\n",
                  digits, threads, lanes, items) +
            carried + digit_function(key, order.is_descending),
        is_serial ? "sort_in_series.cl" : "sort_in_groups.cl");
    first_build = std::async(std::launch::async | std::launch::deferred,
                             [program] { program.kernel("koine_scatter"); });
    return program;
  };
  const Program& program =
      built_once(build, device, part_for(keys.type), part_for(key), carried, order.key,
                 order.is_descending, order.element_type, order.declarations);
  if (is_serial) {
    // Each series has a table of its own to fill, so it must be much longer than that.
    const std::uint64_t size =
        std::max<std::uint64_t>(series_length(device, keys.count()), std::uint64_t{4} * digits);
    const std::uint64_t chunks = divide_up(keys.count(), size);
    return {program, size, chunks, series_range(device, chunks), std::move(first_build)};
  }

  const std::uint64_t tile = std::uint64_t{threads} * items;
  const std::uint64_t size =
      tile * divide_up(keys.count(), tile * device.info().compute_units * chunks_per_unit);
  const std::uint64_t chunks = divide_up(keys.count(), size);
  return {program, size, chunks, Range{chunks * threads}.local(threads), std::move(first_build)};
}

}  // namespace

void sort(const Queue& queue, const Elements& keys, const Elements* values, HostType key,
          const Order& order) {
  if (key.kind != Type::Kind::number || key.lanes != 1) {
    throw Error{Error::Code::invalid_argument,
                "a sort's key must be a scalar: call sort<Key> with its type, and give Order::key"};
  }
  if (values != nullptr && values->count() != keys.count()) {
    throw Error{
        Error::Code::invalid_argument,
        formatted("a sort of {} keys needs as many values, not {}", keys.count(), values->count())};
  }
  if (values != nullptr && overlap(keys.bytes, values->bytes)) {
    throw Error{Error::Code::invalid_argument, "a sort's keys and values must not overlap"};
  }
  if (keys.count() == 0) return;

  const SortPlan plan = plan_sort(queue.device(), keys, values, key, order);
  const Buffer<std::uint64_t> table{queue, plan.chunks * digits};
  std::array<Buffer<std::byte>, 2> from{keys.bytes,
                                        values != nullptr ? values->bytes : Buffer<std::byte>{}};
  std::array<Buffer<std::byte>, 2> to{Buffer<std::byte>{queue, from[0].size()}};
  if (values != nullptr) to[1] = Buffer<std::byte>{queue, from[1].size()};

  for (std::uint32_t shift = 0; shift < 8 * key.size; shift += digit_bits) {
    queue.launch(plan.program.kernel("koine_count_digits"), plan.range, from[0], keys.count(),
                 plan.chunk_size, shift, table);
    exclusive_scan(queue, table, table);
    queue.launch(plan.program.kernel("koine_scatter"), plan.range, from[0], keys.count(),
                 plan.chunk_size, shift, table, to[0], from[1], to[1]);
    std::swap(from, to);
  }
  // An odd number of passes ends in the spare memory.
  if (from[0] == keys.bytes) return;
  queue.copy(from[0], to[0]);
  if (values != nullptr) queue.copy(from[1], to[1]);
}

}  // namespace koine::detail
