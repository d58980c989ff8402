#include <koine/error.hpp>

#include "algorithms/inputs.hpp"
#include "algorithms/programs.hpp"
#include "support/arithmetic.hpp"
#include "support/formatted.hpp"

namespace koine::detail {

void copy_if(const Queue& queue, const Elements& input, const Elements& output,
             const Buffer<std::uint64_t>& count, const Filter& filter) {
  if (count.size() != 1) {
    throw Error{
        Error::Code::invalid_argument,
        formatted("the count of copy_if is one element, not {}: give a slice", count.size())};
  }
  if (overlap(count.as<std::byte>(), output.bytes)) {
    throw Error{Error::Code::invalid_argument, "copy_if's count and output must not overlap"};
  }
  const std::string& type = filter.type.empty() ? filter.element_type : filter.type;
  Inputs inputs{input, filter.element_type.empty() ? type : filter.element_type, filter.with};
  const Formula formula{.kind = Formula::Kind::copy_if,
                        .inputs = inputs.slots(),
                        .declarations = filter.declarations,
                        .result = NamedType{output.type, type},
                        .value = filter.output,
                        .keep = filter.keep};
  if (input.count() == 0) {
    note_formula(formula);
    return queue.fill(count, 0);
  }
  const Device device = queue.device();
  const auto& [tiling, program] = algorithm_for(device, formula);
  inputs.copy_those_in(queue, output.bytes);
  inputs.copy_those_in(queue, count.as<std::byte>());

  const std::uint64_t tile_size = tiling.tile_size(device, input.count());
  const std::uint64_t tiles = divide_up(input.count(), tile_size);
  const Range range = tiling.range(device, tiles);
  Buffer<std::uint64_t> carries;
  if (tiling.looks_back) {
    carries = {queue, 1 + tiles, 0};
  } else if (tiles > 1) {
    carries = {queue, Size{tiles}};
    inputs.launch(queue, program.kernel("koine_count_tiles"), range, tile_size, carries);
    inclusive_scan(queue, carries, carries);
  }
  inputs.launch(queue, program.kernel("koine_copy_tiles"), range, tile_size, output.bytes,
                output.count(), count, carries.as<std::byte>());
}

std::uint64_t copy_if(const Queue& queue, const Elements& input, const Elements& output,
                      const Filter& filter) {
  const Buffer<std::uint64_t> count{queue, Size{1}};
  copy_if(queue, input, output, count, filter);
  const std::uint64_t kept = queue.read(count).front();
  if (kept > output.count()) {
    throw Error{
        Error::Code::out_of_range,
        formatted("copy_if keeps {} elements, but its output has room for only the first {}", kept,
                  output.count())};
  }
  return kept;
}

}  // namespace koine::detail
