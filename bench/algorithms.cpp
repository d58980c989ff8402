// The algorithms against CUB on CUDA, and against Boost.Compute or the standard library on a CPU.

#include <algorithm>
#include <numeric>
#include <random>

#include "harness/bench.hpp"
#include "libraries/rival.hpp"
#include "support/formatted.hpp"
#include "support/os/shared_library.hpp"

namespace koine::bench {
namespace {

std::unique_ptr<Rival> open_rival(const Bench& bench, const Words& input) {
  const std::string path = kernel_path(bench.is_cuda() ? "cub.so" : "boost_compute.so");
  const os::SharedLibrary library{"KOINE_BENCH_RIVAL", {path}};
  auto* make = library.find<MakeRival>("koine_make_rival");
  if (make == nullptr)
    throw std::runtime_error{"cannot open " + path + ": build the target koine-bench-rivals"};
  return std::unique_ptr<Rival>{make(bench.device.name().c_str(), input)};
}

class StandardLibrary final : public FurtherRival {
 public:
  explicit StandardLibrary(const Words& input)
      : input_{input}, copy_{input}, output_(input.size()) {}

  std::uint32_t dot_product() override {
    return std::transform_reduce(input_.begin(), input_.end(), copy_.begin(), 0U);
  }

  void copy_those_below(std::uint32_t limit) override {
    std::ranges::copy_if(input_, output_.begin(), [&](std::uint32_t word) { return word < limit; });
  }

  void set_segments(const Words& offsets) override { offsets_ = offsets; }

  void sum_segments() override {
    for (std::size_t s = 0; s + 1 < offsets_.size(); ++s) {
      output_[s] = std::reduce(input_.begin() + offsets_[s], input_.begin() + offsets_[s + 1]);
    }
  }

  void sort_bits(int first, int end) override {
    output_ = input_;
    std::ranges::stable_sort(
        output_, {}, [&](std::uint32_t word) { return word << (32 - end) >> (32 - end + first); });
  }

  Words output() override { return output_; }

 private:
  const Words& input_;
  Words copy_;
  Words offsets_;
  Words output_;
};

Words random_words(std::size_t count) {
  Words words(count);
  std::ranges::generate(words, std::mt19937{1});
  return words;
}

class AlgorithmContest {
 public:
  explicit AlgorithmContest(Bench& bench) : bench_{bench} {}

  void compare_common_ones() {
    const char* name = bench_.is_cuda() ? "CUB" : "Boost.Compute";
    const auto target = [&](double on_gpu) { return bench_.is_cuda() ? on_gpu : 1; };
    const std::uint32_t sum = std::reduce(words_.begin(), words_.end());
    bench_.report(
        measure(
            "reduce", name, [&] { require(reduce(queue_, input_) == sum, "Koine's sum"); },
            [&] { require(rival_->reduce() == sum, "the rival's sum"); }),
        target(0.98));
    bench_.report(measure(
                      "exclusive scan", name, [&] { exclusive_scan(queue_, input_, output_); },
                      [&] { rival_->exclusive_scan(); }),
                  target(0.9));
    require(queue_.read(output_) == rival_->output(), "the scan");
    bench_.report(measure(
                      "sort", name, [&] { sort(queue_, output_); }, [&] { rival_->sort(); }),
                  target(0.97));
    require(queue_.read(output_) == rival_->output(), "the sort");
  }

  void compare_further_ones() {
    std::optional<StandardLibrary> standard;
    FurtherRival& rival =
        rival_->further() != nullptr ? *rival_->further() : standard.emplace(words_);
    // Both sides must then agree on the first `results` words of their outputs.
    const auto compare = [&](const std::string& name, std::size_t results, const Work& own,
                             const Work& other) {
      const Figure figure = measure(name, standard ? "std" : "CUB", own, other);
      standard ? bench_.report(figure) : bench_.report(figure, 0.9);
      if (results == 0) return;
      require(std::ranges::equal(queue_.read(output_.slice(0, results)),
                                 std::span<const std::uint32_t>{rival.output()}.first(results)),
              name);
    };

    const std::uint32_t product =
        std::transform_reduce(words_.begin(), words_.end(), words_.begin(), 0U);
    const Operator dot{.input = "x * y", .with = {{"y", output_}}};
    compare(
        "dot product", 0,
        [&] { require(reduce(queue_, input_, dot) == product, "Koine's product"); },
        [&] { require(rival.dot_product() == product, "the rival's product"); });

    constexpr std::uint32_t limit = 1U << 31;
    const Filter below{.keep = "x < limit", .with = {{"limit", limit}}};
    const Buffer<std::uint64_t> count{queue_, 1};
    const auto kept = static_cast<std::size_t>(
        std::ranges::count_if(words_, [](std::uint32_t word) { return word < limit; }));
    compare(
        "copy_if, half kept", kept, [&] { copy_if(queue_, input_, output_, count, below); },
        [&] { rival.copy_those_below(limit); });
    require(queue_.read(count)[0] == kept, "copy_if's count");

    for (const std::uint32_t mean : {30, 3000, 300'000}) {
      const Words offsets = segments_of_about(mean);
      const Buffer<std::uint32_t> bounds{queue_, offsets};
      const Buffer<std::uint32_t> sums = output_.slice(0, offsets.size() - 1);
      rival.set_segments(offsets);
      compare(
          formatted("segments of about {}", mean), sums.size(),
          [&] { reduce_segments(queue_, input_, bounds, sums); }, [&] { rival.sum_segments(); });
    }

    for (const std::uint32_t bits : {16, 24}) {
      compare(
          formatted("sort by {} bits", bits), words_.size(),
          [&] { sort(queue_, output_, {.first_bit = 4, .end_bit = 4 + bits}); },
          [&] { rival.sort_bits(4, static_cast<int>(4 + bits)); });
    }
  }

 private:
  /// Koine's side finds a copy of the input in `output_`.
  Figure measure(const std::string& name, const char* rival_name, const Work& own,
                 const Work& other) const {
    std::vector<double> own_seconds;
    std::vector<double> other_seconds;
    for (int round = 0; round < (bench_.is_cuda() ? 15 : 5); ++round) {
      queue_.copy(input_, output_);
      queue_.wait();
      own_seconds.push_back(seconds_of([&] {
        own();
        queue_.wait();
      }));
      rival_->prepare();
      other_seconds.push_back(seconds_of(other));
    }
    const double billions = 1e-9 * static_cast<double>(words_.size());
    return {name, "Gitems/s", billions / median(own_seconds), rival_name,
            billions / median(other_seconds)};
  }

  /// Their lengths are uniform from 0 to twice the mean.
  Words segments_of_about(std::uint32_t mean) const {
    const auto count = static_cast<std::uint32_t>(words_.size());
    Words offsets{0};
    while (offsets.back() < count) {
      offsets.push_back(std::min(offsets.back() + words_[offsets.size()] % (2 * mean + 1), count));
    }
    return offsets;
  }

  Bench& bench_;
  const Queue& queue_ = bench_.queue;
  Words words_ = random_words(std::size_t{1} << (bench_.is_cuda() ? 28 : 24));
  std::unique_ptr<Rival> rival_ = open_rival(bench_, words_);
  Buffer<std::uint32_t> input_{queue_, words_};
  Buffer<std::uint32_t> output_{queue_, words_.size()};
};

void compare_algorithms(Bench& bench) {
  if (bench.is_gpu() && !bench.is_cuda()) return;
  AlgorithmContest contest{bench};
  contest.compare_common_ones();
  contest.compare_further_ones();
}

const Registration algorithms{"algorithms", compare_algorithms};

}  // namespace
}  // namespace koine::bench
