#include <algorithm>
#include <bit>
#include <koine/error.hpp>

#include "algorithms/inputs.hpp"
#include "algorithms/programs.hpp"
#include "support/arithmetic.hpp"
#include "support/formatted.hpp"

namespace koine::detail {
namespace {

Inputs inputs_of(const Elements& input, const Operator& how) {
  return {input, how.element_type.empty() ? how.type : how.element_type, how.with};
}

Formula formula_of(Formula::Kind kind, const Inputs& inputs, const Elements& output,
                   const Operator& how) {
  return {kind,      inputs.slots(), how.declarations, NamedType{output.type, how.type},
          how.input, how.combine,    how.identity};
}

/// One level of a reduction or a scan. Its tiles' totals are the next level's elements.
class Combiner {
 public:
  Combiner(const Queue& queue, Formula formula, Inputs inputs)
      : queue_{queue},
        formula_{std::move(formula)},
        inputs_{std::move(inputs)},
        algorithm_{algorithm_for(queue.device(), formula_)},
        tile_size_{algorithm_.tiling.tile_size(queue.device(), inputs_.count())},
        tiles_{std::max<std::uint64_t>(divide_up(inputs_.count(), tile_size_), 1)} {}

  void reduce(const Buffer<std::byte>& result) const {
    if (tiles_ == 1) return launch("koine_reduce_tiles", result);
    over(tile_totals()).reduce(result);
  }

  void scan(const Buffer<std::byte>& output) const {
    Buffer<std::byte> carries;
    if (algorithm_.tiling.looks_back) {
      const std::uint64_t words = 1 + tiles_ * divide_up(formula_.result.size, 4);
      carries = Buffer<std::uint64_t>{queue_, words, 0}.as<std::byte>();
    } else if (tiles_ > 1) {
      carries = tile_totals();
      over(carries).scan(carries);
    }
    launch("koine_scan_tiles", output, carries);
  }

 private:
  template <class... Outputs>
  void launch(std::string_view kernel, const Outputs&... outputs) const {
    inputs_.launch(queue_, algorithm_.program.kernel(kernel),
                   algorithm_.tiling.range(queue_.device(), tiles_), tile_size_, outputs...);
  }

  Buffer<std::byte> tile_totals() const {
    Buffer<std::byte> totals{queue_, tiles_ * formula_.result.size};
    launch("koine_reduce_tiles", totals);
    return totals;
  }

  Combiner over(const Buffer<std::byte>& totals) const {
    return {queue_, formula_for_totals(formula_), inputs_.over(totals, formula_.result)};
  }

  const Queue& queue_;
  Formula formula_;
  Inputs inputs_;
  const Algorithm& algorithm_;
  std::uint64_t tile_size_;
  std::uint64_t tiles_;
};

/// How a segmented reduction is dealt out to workers, which are sub-groups or lone work-items.
struct SegmentPlan {
  std::uint64_t block_size = 0;
  std::uint64_t blocks_each = 1;
  std::uint64_t segments_each = 1;
  std::uint64_t workers_in_group = 1;
};

SegmentPlan plan_segments(const Device& device, const Tiling& tiling, std::uint64_t count,
                          std::uint64_t segments) {
  const std::uint64_t workers = series_count(device);
  if (tiling.is_serial()) {
    constexpr std::uint64_t block_size = 4096;
    return {block_size, divide_up(count / block_size, workers), divide_up(segments, workers)};
  }
  // A sub-group loads one batch at a time. Larger blocks make fewer searches and totals.
  const std::uint64_t batch = std::uint64_t{tiling.lanes} * tiling.rows * tiling.run;
  const std::uint64_t batches = std::clamp<std::uint64_t>(count / batch / workers, 2, 8);
  // About two batches' worth of segments, as long as that leaves work for all of the device.
  const std::uint64_t length = std::max<std::uint64_t>(count / segments, 1);
  const std::uint64_t each =
      std::min(2 * batch / length, std::max(segments / workers, 32 / length));
  return {std::bit_ceil(batch * batches), 1, std::clamp<std::uint64_t>(each, 1, tiling.lanes),
          tiling.threads / tiling.lanes};
}

void check_offsets(const Elements& offsets, const Elements& output) {
  const HostType& type = offsets.type;
  if (type.kind != Type::Kind::number || type.lanes != 1 || type.scalar < Scalar::i32 ||
      type.scalar > Scalar::u64) {
    throw Error{Error::Code::invalid_argument, "segments' offsets are integers of 32 or 64 bits"};
  }
  if (offsets.count() != output.count() + 1 && offsets.count() + output.count() != 0) {
    throw Error{Error::Code::invalid_argument,
                formatted("{} segments need {} offsets, the last being where they end, not {}",
                          output.count(), output.count() + 1, offsets.count())};
  }
  if (overlap(offsets.bytes, output.bytes)) {
    throw Error{Error::Code::invalid_argument,
                "a segmented reduction's offsets and output must not overlap"};
  }
}

}  // namespace

void reduce(const Queue& queue, const Elements& input, const Elements& result,
            const Operator& how) {
  if (result.count() != 1) {
    throw Error{
        Error::Code::invalid_argument,
        formatted("the result of reduce is one element, not {}: give a slice", result.count())};
  }
  Inputs inputs = inputs_of(input, how);
  Formula formula = formula_of(Formula::Kind::reduce, inputs, result, how);
  Combiner{queue, std::move(formula), std::move(inputs)}.reduce(result.bytes);
}

void reduce_segments(const Queue& queue, const Elements& input, const Elements& offsets,
                     const Elements& output, const Operator& how) {
  check_offsets(offsets, output);
  const Inputs inputs = inputs_of(input, how);
  inputs.check_apart_from(output, false, "a segmented reduction");
  const Formula formula = formula_of(Formula::Kind::reduce_segments, inputs, output, how);
  if (output.count() == 0) return note_formula(formula);

  const Device device = queue.device();
  const Algorithm& algorithm = algorithm_for(device, formula);
  const SegmentPlan plan = plan_segments(device, algorithm.tiling, input.count(), output.count());
  const auto launch = [&](const char* kernel, std::uint64_t count, std::uint64_t each,
                          const auto&... outputs) {
    const std::uint64_t groups = divide_up(count, each * plan.workers_in_group);
    inputs.launch(queue, algorithm.program.kernel(kernel), algorithm.tiling.range(device, groups),
                  offsets.bytes, offsets.type.size, output.count(), plan.block_size, each,
                  outputs...);
  };
  Buffer<std::byte> totals;
  if (const std::uint64_t blocks = input.count() / plan.block_size; blocks != 0) {
    totals = {queue, blocks * output.type.size};
    launch("koine_reduce_blocks", blocks, plan.blocks_each, totals);
  }
  launch("koine_reduce_segments", output.count(), plan.segments_each, totals, output.bytes);
}

void scan(const Queue& queue, const Elements& input, const Elements& output, const Operator& how,
          ScanKind kind) {
  if (input.count() != output.count()) {
    throw Error{Error::Code::invalid_argument,
                formatted("a scan of {} elements needs an output of as many, not {}", input.count(),
                          output.count())};
  }
  Inputs inputs = inputs_of(input, how);
  inputs.check_apart_from(output, true, "a scan");
  Formula formula = formula_of(
      kind == ScanKind::exclusive ? Formula::Kind::exclusive_scan : Formula::Kind::inclusive_scan,
      inputs, output, how);
  if (input.count() == 0) return note_formula(formula);
  Combiner{queue, std::move(formula), std::move(inputs)}.scan(output.bytes);
}

}  // namespace koine::detail
