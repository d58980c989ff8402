#include <algorithm>
#include <koine/error.hpp>

#include "algorithms/kernel_source.hpp"
#include "support/formatted.hpp"

namespace koine::detail {
namespace {

/// The kernels for one operator and one pair of types, and the tiles that they work in.
class Combiner {
 public:
  Combiner(const Queue& queue, HostType element, HostType value, const Operator& how,
           std::optional<ScanKind> kind)
      : queue_{queue},
        device_{queue.device()},
        value_{value},
        how_{how},
        lanes_{warp_lanes(device_)},
        kind_{kind},
        program_{prepare(element)} {}

  void reduce(const Elements& input, const Elements& result) const {
    if (input.count() <= tile_size(input.count()))
      return launch("koine_reduce_tiles", input, result.bytes);
    const Elements totals = tile_totals(input);
    of_totals().reduce(totals, result);
  }

  void scan(const Elements& input, const Elements& output) const {
    const std::uint64_t tiles = divide_up(input.count(), tile_size(input.count()));
    Buffer<std::byte> carries;
    if (looks_back()) {
      carries =
          Buffer<std::uint64_t>{queue_, 1 + tiles * divide_up(value_.size, 4), 0}.as<std::byte>();
    } else if (tiles > 1) {
      const Elements totals = tile_totals(input);
      of_totals().scan(totals, totals);
      carries = totals.bytes;
    }
    launch("koine_scan_tiles", input, output.bytes, carries);
  }

 private:
  /// A run is one 16-byte access.
  static constexpr std::uint32_t run_bytes = 16;
  /// Larger values would not fit in registers.
  static constexpr std::uint32_t largest_in_groups = 128;

  /// A tile then waits for the tiles before it, in one launch.
  bool looks_back() const { return lanes_ != 0 && device_.info().has_group_progress; }

  const Program& prepare(HostType element) {
    const std::uint32_t widest = std::max(element.size, value_.size);
    if (widest > largest_in_groups) lanes_ = 0;
    run_ = std::max(run_bytes / widest, 1U);
    // Large tiles keep the chain of look-backs short; without one, smaller tiles fit more devices.
    threads_ = looks_back() ? 512 : 256;
    const std::uint32_t item_bytes = looks_back() && kind_ ? 256 : 128;
    rows_ = std::clamp(item_bytes / (run_ * widest), 1U, 64 / run_);
    return built_once([&] { return build(element); }, device_, part_for(element), part_for(value_),
                      kind_, how_.combine, how_.identity, how_.input, how_.type, how_.element_type,
                      how_.declarations);
  }

  Program build(HostType element) const {
    const std::string& element_name = how_.element_type.empty() ? how_.type : how_.element_type;
    AlgorithmSource source{how_.declarations};
    source.add_type("Value", value_, how_.type, "Operator::type");
    source.add_type("Element", element, element_name, "Operator::element_type");
    source.add_extremes(value_);
    source.add_function("koine_Value koine_identity(void)", value_, how_.identity,
                        "Operator::identity");
    source.add_function("koine_Value koine_combine(koine_Value a, koine_Value b)", value_,
                        how_.combine, "Operator::combine");
    source.add_function("koine_Value koine_value_of(koine_Element x, ulong i)", value_, how_.input,
                        "Operator::input");
    std::string settings = formatted("#define EXCLUSIVE {:d}\n", kind_ == ScanKind::exclusive);
    if (lanes_ == 0) return source.build(device_, settings, "combine_in_series.cl");
    settings += formatted(
        "#define THREADS {}\n#define LANES {}\n#define RUN {}\n#define ROWS {}\n#define LOOKS_BACK "
        "{:d}\n",
        threads_, lanes_, run_, rows_, looks_back());
    return source.build(device_, settings, "combine_in_groups.cl");
  }

  std::uint64_t tile_size(std::uint64_t count) const {
    return lanes_ != 0 ? std::uint64_t{threads_} * rows_ * run_ : series_length(device_, count);
  }

  template <class... Outputs>
  void launch(std::string_view kernel, const Elements& input, const Outputs&... outputs) const {
    const std::uint64_t size = tile_size(input.count());
    const std::uint64_t tiles = std::max<std::uint64_t>(divide_up(input.count(), size), 1);
    const Range range =
        lanes_ != 0 ? Range{tiles * threads_}.local(threads_) : series_range(device_, tiles);
    queue_.launch(program_.kernel(kernel), range, input.bytes, input.count(), size, outputs...);
  }

  Elements tile_totals(const Elements& input) const {
    Elements totals;
    totals.type = value_;
    totals.bytes =
        Buffer<std::byte>{queue_, divide_up(input.count(), tile_size(input.count())) * value_.size};
    launch("koine_reduce_tiles", input, totals.bytes);
    return totals;
  }

  /// The same operator, for elements that are values already.
  Combiner of_totals() const {
    Operator plain = how_;
    plain.input = "x";
    plain.element_type.clear();
    return {queue_, value_, value_, plain,
            kind_ ? std::optional{ScanKind::exclusive} : std::nullopt};
  }

  const Queue& queue_;
  Device device_;
  HostType value_;
  Operator how_;
  std::uint32_t lanes_;
  std::optional<ScanKind> kind_;  ///< Unset for a reduction.
  std::uint32_t threads_ = 0;
  std::uint32_t run_ = 0;
  std::uint32_t rows_ = 0;
  const Program& program_;
};

}  // namespace

void reduce(const Queue& queue, const Elements& input, const Elements& result,
            const Operator& how) {
  if (result.count() != 1) {
    throw Error{
        Error::Code::invalid_argument,
        formatted("the result of reduce is one element, not {}: give a slice", result.count())};
  }
  Combiner{queue, input.type, result.type, how, std::nullopt}.reduce(input, result);
}

void scan(const Queue& queue, const Elements& input, const Elements& output, const Operator& how,
          ScanKind kind) {
  if (input.count() != output.count()) {
    throw Error{Error::Code::invalid_argument,
                formatted("a scan of {} elements needs an output of as many, not {}", input.count(),
                          output.count())};
  }
  if (input.bytes != output.bytes && overlap(input.bytes, output.bytes)) {
    throw Error{Error::Code::invalid_argument,
                "a scan's input and output must be the same buffer or not overlap"};
  }
  if (input.count() != 0) Combiner{queue, input.type, output.type, how, kind}.scan(input, output);
}

}  // namespace koine::detail
