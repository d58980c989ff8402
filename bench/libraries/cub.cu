#include <thrust/device_vector.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>

#include <algorithm>
#include <cub/cub.cuh>
#include <stdexcept>

#include "rival.hpp"

namespace koine::bench {
namespace {

struct Product {
  __host__ __device__ std::uint32_t operator()(
      thrust::tuple<std::uint32_t, std::uint32_t> pair) const {
    return thrust::get<0>(pair) * thrust::get<1>(pair);
  }
};

struct IsBelow {
  __host__ __device__ bool operator()(std::uint32_t word) const { return word < limit; }

  std::uint32_t limit;
};

class Cub final : public Rival, public FurtherRival {
 public:
  explicit Cub(const Words& input)
      : input_(input),
        copy_(input_),
        kept_(1),
        output_(input.size()),
        scratch_(2 * input.size() + (1 << 20)) {}

  void prepare() override {}

  std::uint32_t reduce() override {
    run([&](void* scratch, std::size_t& size) {
      return cub::DeviceReduce::Sum(scratch, size, in(), out(), count());
    });
    return output_[0];
  }

  void exclusive_scan() override {
    run([&](void* scratch, std::size_t& size) {
      return cub::DeviceScan::ExclusiveSum(scratch, size, in(), out(), count());
    });
    check(cudaDeviceSynchronize());
  }

  void sort() override { sort_bits(0, 32); }

  FurtherRival* further() override { return this; }

  std::uint32_t dot_product() override {
    const auto products = thrust::make_transform_iterator(
        thrust::make_zip_iterator(in(), copy_.data().get()), Product{});
    run([&](void* scratch, std::size_t& size) {
      return cub::DeviceReduce::Sum(scratch, size, products, out(), count());
    });
    return output_[0];
  }

  void copy_those_below(std::uint32_t limit) override {
    run([&](void* scratch, std::size_t& size) {
      return cub::DeviceSelect::If(scratch, size, in(), out(), kept_.data().get(), count(),
                                   IsBelow{limit});
    });
    check(cudaDeviceSynchronize());
  }

  void set_segments(const Words& offsets) override { offsets_ = offsets; }

  void sum_segments() override {
    const std::uint32_t* offsets = offsets_.data().get();
    run([&](void* scratch, std::size_t& size) {
      return cub::DeviceSegmentedReduce::Sum(
          scratch, size, in(), out(), static_cast<int>(offsets_.size() - 1), offsets, offsets + 1);
    });
    check(cudaDeviceSynchronize());
  }

  void sort_bits(int first, int end) override {
    run([&](void* scratch, std::size_t& size) {
      return cub::DeviceRadixSort::SortKeys(scratch, size, in(), out(), count(), first, end);
    });
    check(cudaDeviceSynchronize());
  }

  Words output() override {
    Words words(output_.size());
    thrust::copy(output_.begin(), output_.end(), words.begin());
    return words;
  }

 private:
  static void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error{cudaGetErrorString(status)};
  }

  template <class Algorithm>
  void run(Algorithm algorithm) {
    std::size_t size = scratch_.size() * sizeof(std::uint32_t);
    check(algorithm(scratch_.data().get(), size));
  }

  const std::uint32_t* in() const { return input_.data().get(); }
  std::uint32_t* out() { return output_.data().get(); }
  int count() const { return static_cast<int>(input_.size()); }

  thrust::device_vector<std::uint32_t> input_;
  thrust::device_vector<std::uint32_t> copy_;
  thrust::device_vector<std::uint32_t> offsets_;
  thrust::device_vector<int> kept_;
  thrust::device_vector<std::uint32_t> output_;
  thrust::device_vector<std::uint32_t> scratch_;
};

}  // namespace

extern "C" Rival* koine_make_rival(const char* /*device_name*/, const Words& input) {
  return new Cub{input};
}

}  // namespace koine::bench
