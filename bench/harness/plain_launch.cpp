#include "harness/plain_launch.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <map>

namespace koine::bench {
namespace {

/// The two compilers may fuse differently, so floats need only be close.
bool agree(RandomArray::Element element, std::span<const float> own, std::span<const float> bare) {
  if (std::memcmp(own.data(), bare.data(), own.size_bytes()) == 0) return true;
  return element == RandomArray::Element::f32 &&
         std::ranges::equal(own, bare, [](float x, float y) {
           return std::abs(x - y) <= 1e-4F * std::abs(y) + 1e-7F;
         });
}

/// The same arguments, for Koine and for the baseline.
class Twins {
 public:
  Twins(Bench& bench, const PlainLaunch& launch) : bench_{bench}, result_{launch.result} {
    add(result_);
    for (const auto& input : launch.inputs) std::visit([&](auto value) { add(value); }, input);
  }

  std::vector<Argument> own;
  std::vector<Baseline::Value> bare;

  void reset_own_result() const { fill_randomly(bench_.queue, fillers_, buffers_[0], result_, 0); }

  /// A block at a time, on several threads, since a result may take gigabytes.
  bool agree_on_result() const {
    constexpr std::size_t block = 1 << 24;
    constexpr std::size_t piece = block / 16;
    const Buffer<float> words = buffers_[0].as<float>();
    const PinnedBuffer<float> ours{bench_.device, std::min<std::size_t>(block, words.size())};
    const PinnedBuffer<float> theirs{bench_.device, ours.size()};
    for (std::size_t first = 0; first < words.size(); first += block) {
      const std::size_t count = std::min<std::size_t>(block, words.size() - first);
      bench_.queue.read(words.slice(first, count), std::span{ours.data(), count});
      bench_.baseline->read(memories_[0], std::as_writable_bytes(std::span{theirs.data(), count}),
                            first * sizeof(float));
      std::vector<std::future<bool>> pieces;
      for (std::size_t start = 0; start < count; start += piece) {
        const std::size_t length = std::min(piece, count - start);
        pieces.push_back(std::async(std::launch::async, agree, result_.element,
                                    std::span{ours.data() + start, length},
                                    std::span{theirs.data() + start, length}));
      }
      if (!std::ranges::all_of(pieces, &std::future<bool>::get)) return false;
    }
    return true;
  }

 private:
  template <class Number>
  void add(Number number) {
    own.emplace_back(number);
    bare.emplace_back(number);
  }

  void add(const RandomArray& array) {
    constexpr int group = 256;
    const auto position = static_cast<int>(own.size());
    own.emplace_back(buffers_.emplace_back(bench_.queue, array.size()));
    bare.emplace_back(memories_.emplace_back(bench_.baseline->allocate(array.size())));
    fill_randomly(bench_.queue, fillers_, buffers_.back(), array, position);
    bench_.baseline->launcher("shapes", array.filler(),
                              Range{(array.count + group - 1) / group * group}.local(group),
                              {memories_.back(), position, array.bound, array.count})();
    bench_.baseline->wait();
  }

  Bench& bench_;
  RandomArray result_;
  Program fillers_ =
      Program::from_file(bench_.device, kernel_path("shapes.cl"), "-koine-items-per-thread=1");
  std::vector<Buffer<std::byte>> buffers_;
  std::vector<Baseline::Memory> memories_;
};

std::vector<Range> with_each_local_size(const Range& range, bool is_cuda) {
  if (range.local_size()[0] != 0) return {range};
  std::vector<Range> ranges;
  // A driver for OpenCL may compile again for each, and may refuse the larger ones.
  if (!is_cuda) return {range.dimensions() == 1 ? range.local(256) : range.local(32, 8)};
  if (range.dimensions() == 1) {
    for (unsigned size = 32; size <= 1024; size *= 2) ranges.push_back(range.local(size));
    return ranges;
  }
  for (const unsigned size : {128U, 256U, 1024U}) {
    for (unsigned width = 8; width <= std::min(size, 256U); width *= 2)
      ranges.push_back(range.local(width, size / width));
  }
  return ranges;
}

/// A short kernel runs several times to a wait, which would otherwise count for too much.
int launches_to_a_wait(double seconds_a_launch) {
  return std::clamp(static_cast<int>(2e-3 / seconds_a_launch), 1, 64);
}

Work repeated(const Work& launch, int launches, const Work& wait) {
  return [=] {
    for (int i = 0; i < launches; ++i) launch();
    wait();
  };
}

}  // namespace

Figure compare_plain_launch(Bench& bench, const std::string& name, const PlainLaunch& launch) {
  const Twins arguments{bench, launch};
  const Kernel kernel = bench.kernel("shapes", name);
  bench.settle(kernel, launch.range, arguments.own);
  arguments.reset_own_result();
  const Work own = [&] { bench.queue.launch(kernel, launch.range, arguments.own); };
  const Work own_wait = [&] { bench.queue.wait(); };
  const Work bare_wait = [&] { bench.baseline->wait(); };
  std::vector<Work> bare;
  for (const Range& range : with_each_local_size(launch.range, bench.is_cuda()))
    bare.push_back(bench.baseline->launcher("shapes", name, range, arguments.bare));
  repeated(own, 1, own_wait)();
  const int launches = launches_to_a_wait(seconds_of(repeated(bare.back(), 1, bare_wait)));
  require(arguments.agree_on_result(), name);

  // The baseline's best few local sizes go on to the race.
  constexpr std::size_t most_finalists = 3;
  std::multimap<double, Work> by_time;
  for (const Work& work : bare) {
    const Work batch = repeated(work, launches, bare_wait);
    by_time.emplace(seconds_of(batch), batch);
  }
  std::vector<Work> contestants{repeated(own, launches, own_wait)};
  for (const auto& [seconds, batch] : by_time) {
    if (contestants.size() <= most_finalists) contestants.push_back(batch);
  }
  const std::vector<std::vector<double>> times = times_of_rounds(
      contestants, std::clamp(static_cast<int>(0.02 / by_time.begin()->first), 5, 51));
  const std::vector<double>& best =
      *std::ranges::min_element(times.begin() + 1, times.end(), {}, median);
  bench.baseline->free_all();
  return {.name = name,
          .unit = "ms",
          .koine = median(times[0]) * 1e3 / launches,
          .baseline_name = bench.is_cuda() ? "nvcc -O3" : bench.baseline->name(),
          .baseline = median(best) * 1e3 / launches,
          .spread = std::max(spread_of(times[0]), spread_of(best))};
}

}  // namespace koine::bench
