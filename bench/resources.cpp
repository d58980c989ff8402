// Images, pipes and device-side enqueue, against CUDA's textures, atomics and dynamic parallelism.

#include <algorithm>
#include <cmath>

#include "harness/bench.hpp"
#include "harness/cuda.hpp"

namespace koine::bench {
namespace {

/// A texture object that filters linearly and clamps to its edges.
class BaselineTexture {
 public:
  BaselineTexture(const Bench& bench, const ImageInfo& info, std::span<const std::byte> pixels) {
    CUcontext context = nullptr;
    check_cuda(api_.retain_context(&context, static_cast<int>(bench.device.info().index)));
    check_cuda(api_.set_context(context));
    const CUDA_ARRAY3D_DESCRIPTOR shape{
        info.width, info.height, info.kind == ImageKind::image_3d ? std::size_t{info.depth} : 0,
        info.format.number_type() == Scalar::u8 ? CU_AD_FORMAT_UNSIGNED_INT8 : CU_AD_FORMAT_FLOAT,
        info.format.numbers_per_pixel()};
    check_cuda(api_.create_array(&array_, &shape));
    const CUDA_MEMCPY3D box{.srcMemoryType = CU_MEMORYTYPE_HOST,
                            .srcHost = pixels.data(),
                            .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                            .dstArray = array_,
                            .WidthInBytes = info.width * info.format.pixel_size(),
                            .Height = info.height,
                            .Depth = info.depth};
    check_cuda(api_.copy_3d(&box, nullptr));
    check_cuda(api_.wait_for_stream(nullptr));

    CUDA_RESOURCE_DESC resource{.resType = CU_RESOURCE_TYPE_ARRAY};
    resource.res.array.hArray = array_;
    const CUDA_TEXTURE_DESC sampling{
        {CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP},
        CU_TR_FILTER_MODE_LINEAR};
    check_cuda(api_.create_texture(&object, &resource, &sampling, nullptr));
    check_cuda(api_.set_context(nullptr));
  }
  BaselineTexture(const BaselineTexture&) = delete;
  ~BaselineTexture() {
    api_.destroy_texture(object);
    api_.destroy_array(array_);
  }

  CUtexObject object = 0;

 private:
  backend::cuda::Api api_{os::SharedLibrary{"KOINE_CUDA_LIBRARY", {"libcuda.so.1"}}};
  CUarray array_ = nullptr;
};

struct Times {
  double koine;
  double baseline;
};

/// Seconds for one launch, out of `launches` between waits. The baseline gets its best group.
Times time_launches(Bench& bench, int launches, const Work& koine, const std::vector<Range>& ranges,
                    const std::function<Work(const Range&)>& launcher_for) {
  const auto repeated = [launches](const Work& launch, const Work& wait) -> Work {
    return [=] {
      for (int i = 0; i < launches; ++i) launch();
      wait();
    };
  };
  std::vector<Work> contestants{repeated(koine, [&] { bench.queue.wait(); })};
  for (const Range& range : ranges)
    contestants.push_back(repeated(launcher_for(range), [&] { bench.baseline->wait(); }));
  const std::vector<double> seconds = race(contestants);
  return {seconds[0] / launches, *std::min_element(seconds.begin() + 1, seconds.end()) / launches};
}

std::vector<Range> plane_groups(std::size_t side) {
  const Range range{side, side};
  return {range.local(16, 8), range.local(16, 16), range.local(32, 8), range.local(64, 4),
          range.local(32, 16)};
}

void report_rate(Bench& bench, const std::string& name, const char* unit, double count,
                 Times times) {
  bench.report(
      {name, unit, count / times.koine / 1e9, bench.baseline->name(), count / times.baseline / 1e9},
      0.9);
}

void measure_resize(Bench& bench) {
  constexpr std::size_t from_side = 4096, side = 6144;
  constexpr float scale = float{from_side} / side;
  std::vector<std::uint8_t> pixels(4 * from_side * from_side);
  std::ranges::transform(random_floats(pixels.size(), 9), pixels.begin(),
                         [](float x) { return static_cast<std::uint8_t>(256 * x); });
  const ImageInfo info{.width = from_side, .height = from_side};
  const Image from{bench.queue, info, pixels};
  const Image to{bench.queue, {.width = side, .height = side}};
  const Kernel resize = bench.kernel("resources", "resize");
  const BaselineTexture texture{bench, info, std::as_bytes(std::span{pixels})};
  const auto baseline_to = bench.baseline->allocate(4 * side * side);

  const auto time_in = [&](const Range& range) {
    return time_launches(
        bench, 8, [&] { bench.queue.launch(resize, range, from, to, scale); }, plane_groups(side),
        [&](const Range& grouped) {
          return bench.baseline->launcher("resources", "resize", grouped,
                                          {texture.object, baseline_to, scale});
        });
  };
  const Times times = time_in({side, side});
  Times best = times;
  for (const Range& range : plane_groups(side))
    best = std::ranges::min(best, time_in(range), {}, &Times::koine);
  require(std::ranges::equal(bench.queue.read<std::uint8_t>(to),
                             bench.baseline->download<std::uint8_t>(baseline_to, 4 * side * side),
                             [](int a, int b) { return std::abs(a - b) <= 1; }),
          "the resized pictures differ");
  report_rate(bench, "bilinear resize", "Gpixels/s", side * side, times);
  report_rate(bench, "bilinear resize, best local size", "Gpixels/s", side * side, best);
}

void measure_projection(Bench& bench) {
  constexpr std::size_t volume_side = 256, side = 1024, steps = 256;
  constexpr float scale = 0.21875F;
  const std::vector<float> voxels = random_floats(volume_side * volume_side * volume_side, 10);
  const ImageInfo info{ImageKind::image_3d,
                       {ImageFormat::Order::r, ImageFormat::Channel::float32},
                       volume_side,
                       volume_side,
                       volume_side};
  const Image volume{bench.queue, info, voxels};
  const Buffer<float> sums{bench.queue, side * side};
  const Kernel project = bench.kernel("resources", "project");
  const BaselineTexture texture{bench, info, std::as_bytes(std::span{voxels})};
  const auto baseline_sums = bench.baseline->allocate(sums.size_bytes());

  const Times times = time_launches(
      bench, 4, [&] { bench.queue.launch(project, {side, side}, volume, sums, scale); },
      plane_groups(side),
      [&](const Range& range) {
        return bench.baseline->launcher("resources", "project", range,
                                        {texture.object, baseline_sums, scale});
      });
  require(std::ranges::equal(bench.queue.read(sums),
                             bench.baseline->download<float>(baseline_sums, sums.size()),
                             [](float a, float b) { return std::abs(a - b) <= 1e-4F * b; }),
          "the projections differ");
  report_rate(bench, "trilinear sampling", "Gsamples/s", side * side * steps, times);
}

void measure_pipe(Bench& bench) {
  constexpr std::size_t count = 1 << 24;
  const std::vector<float> values = random_floats(count, 11);
  std::vector<float> expected;
  std::ranges::copy_if(values, std::back_inserter(expected), [](float x) { return x > 0.5F; });
  std::ranges::sort(expected);

  // Neither side is emptied between launches, so each has room for all of them.
  constexpr std::size_t room = 20 * count;
  const Buffer<float> in{bench.queue, values};
  const Pipe<float> kept{bench.queue, room};
  const Kernel keep_large = bench.kernel("resources", "keep_large");
  const auto baseline_in = bench.baseline->upload(values);
  std::vector<std::pair<Baseline::Memory, Baseline::Memory>> outputs;
  const Range range{count};
  const Times times = time_launches(
      bench, 2, [&] { bench.queue.launch(keep_large, range, in, kept); },
      {range.local(128), range.local(256), range.local(1024)},
      [&](const Range& grouped) {
        const auto [out, counter] =
            outputs.emplace_back(bench.baseline->allocate(room * sizeof(float)),
                                 bench.baseline->upload(std::vector{0U}));
        return bench.baseline->launcher("resources", "keep_large", grouped,
                                        {baseline_in, out, counter});
      });
  for (std::vector<float> first :
       {bench.queue.read(kept, expected.size()),
        bench.baseline->download<float>(outputs[0].first, expected.size())}) {
    std::ranges::sort(first);
    require(first == expected, "filtering");
  }
  report_rate(bench, "filtering through a pipe", "Gitems/s", count, times);
}

void measure_enqueue(Bench& bench) {
  constexpr int children = 1024, child_size = 32, depth = 20;
  const std::vector<int> zeros(std::size_t{children} * child_size);
  const Buffer<int> out{bench.queue, zeros};
  const auto baseline_out = bench.baseline->upload(zeros);
  const auto check = [&](std::size_t count, int run) {
    for (const std::vector<int>& result :
         {bench.queue.read(out), bench.baseline->download<int>(baseline_out, count)}) {
      for (std::size_t i = 0; i < count; ++i)
        require(result[i] == static_cast<int>(i) / run, "nested launches");
    }
  };

  const Kernel spawn = bench.kernel("resources", "spawn");
  const Range parents{children};
  const Times wide = time_launches(
      bench, 1, [&] { bench.queue.launch(spawn, parents, out); },
      {parents.local(32), parents.local(256)},
      [&](const Range& range) {
        return bench.baseline->launcher("nested", "spawn", range, {baseline_out});
      });
  check(zeros.size(), child_size);
  bench.report(
      {"1,024 small children", "us", wide.koine * 1e6, bench.baseline->name(), wide.baseline * 1e6},
      5);

  const Kernel chain = bench.kernel("resources", "chain");
  const Times deep = time_launches(
      bench, 1, [&] { bench.queue.launch(chain, 1, out, 0, depth); }, {Range{1}.local(1)},
      [&](const Range& range) {
        return bench.baseline->launcher("nested", "chain", range, {baseline_out, 0, depth});
      });
  check(depth, 1);
  bench.report({"nested launches, a level", "us", deep.koine / depth * 1e6, bench.baseline->name(),
                deep.baseline / depth * 1e6},
               0.5);
}

template <void (*measure)(Bench&)>
void on_cuda(Bench& bench) {
  if (bench.is_cuda()) measure(bench);
}

const Registration resize{"resize", on_cuda<measure_resize>};
const Registration projection{"trilinear", on_cuda<measure_projection>};
const Registration piping{"pipe", on_cuda<measure_pipe>};
const Registration enqueuing{"enqueue", on_cuda<measure_enqueue>};

}  // namespace
}  // namespace koine::bench
