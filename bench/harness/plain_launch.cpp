#include "harness/plain_launch.hpp"

#include <algorithm>
#include <cmath>

#include "support/formatted.hpp"

namespace koine::bench {
namespace {

using Element = RandomArray::Element;

/// The same arguments, for Koine and for the baseline.
class Twins {
 public:
  explicit Twins(Bench& bench) : bench_{bench} {}

  std::vector<Argument> own;
  std::vector<Baseline::Value> bare;

  template <class Number>
  void add(Number number) {
    own.emplace_back(number);
    bare.emplace_back(number);
  }

  void add(const RandomArray& array) {
    const std::vector<float> fractions =
        random_floats(static_cast<std::size_t>(array.count), own.size() + 1);
    switch (array.element) {
      case Element::f32: return upload(fractions);
      case Element::i32: return upload(scaled<std::int32_t>(fractions, array.bound));
      case Element::u8: return upload(scaled<std::uint8_t>(fractions, array.bound));
    }
  }

  /// With a copy of the first, so that launches leave it as it is.
  std::vector<Argument> for_rehearsal() const {
    const Buffer<std::byte>& first = arrays_.front().first;
    const Buffer<std::byte> copy{bench_.queue, first.size()};
    bench_.queue.copy(first, copy);
    std::vector<Argument> arguments = own;
    arguments.front() = Argument{copy};
    return arguments;
  }

  /// The two compilers may fuse differently, so floats need only be close.
  bool agree_on_first(Element element) const {
    const auto& [buffer, memory] = arrays_.front();
    if (element != Element::f32) {
      return bench_.queue.read(buffer) ==
             bench_.baseline->download<std::byte>(memory, buffer.size());
    }
    const std::vector<float> values = bench_.queue.read(buffer.as<float>());
    return std::ranges::equal(
        values, bench_.baseline->download<float>(memory, values.size()),
        [](float x, float y) { return std::abs(x - y) <= 1e-4F * std::abs(y) + 1e-7F; });
  }

 private:
  template <class Integer>
  static std::vector<Integer> scaled(const std::vector<float>& fractions, double bound) {
    std::vector<Integer> values(fractions.size());
    std::ranges::transform(fractions, values.begin(),
                           [&](float x) { return static_cast<Integer>(x * bound); });
    return values;
  }

  template <class T>
  void upload(const std::vector<T>& values) {
    const auto& [buffer, memory] = arrays_.emplace_back(
        Buffer<T>{bench_.queue, values}.template as<std::byte>(), bench_.baseline->upload(values));
    own.emplace_back(buffer);
    bare.emplace_back(memory);
  }

  Bench& bench_;
  std::vector<std::pair<Buffer<std::byte>, Baseline::Memory>> arrays_;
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

}  // namespace

Figure compare_plain_launch(Bench& bench, const std::string& file, const std::string& name,
                            const PlainLaunch& launch) {
  Twins arguments{bench};
  arguments.add(launch.result);
  for (const auto& input : launch.inputs)
    std::visit([&](auto value) { arguments.add(value); }, input);

  const Kernel kernel = bench.kernel(file, name);
  bench.settle(kernel, launch.range, arguments.for_rehearsal());
  const Work own = [&] { bench.queue.launch(kernel, launch.range, arguments.own); };
  std::vector<Work> bare;
  for (const Range& range : with_each_local_size(launch.range, bench.is_cuda()))
    bare.push_back(bench.baseline->launcher(file, name, range, arguments.bare));
  own();
  bare.front()();
  require(arguments.agree_on_first(launch.result.element), name);

  // A short kernel runs several times to a wait, which would otherwise count for too much.
  const double once = seconds_of([&] {
    own();
    bench.queue.wait();
  });
  const int launches = std::clamp(static_cast<int>(2e-3 / once), 1, 16);
  std::vector<Work> contestants{[&] {
    for (int i = 0; i < launches; ++i) own();
    bench.queue.wait();
  }};
  for (const Work& work : bare) {
    contestants.emplace_back([&] {
      for (int i = 0; i < launches; ++i) work();
      bench.baseline->wait();
    });
  }
  const std::vector<double> seconds = race(contestants, 5);
  bench.baseline->free_all();
  return {formatted("{} {}", file, name), "ms", seconds[0] * 1e3 / launches,
          bench.is_cuda() ? "nvcc -O3" : bench.baseline->name(),
          *std::min_element(seconds.begin() + 1, seconds.end()) * 1e3 / launches};
}

}  // namespace koine::bench
