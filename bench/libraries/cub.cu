#include <thrust/device_vector.h>

#include <algorithm>
#include <cub/cub.cuh>
#include <stdexcept>

#include "rival.hpp"

namespace koine::bench {
namespace {

class Cub final : public Rival {
 public:
  explicit Cub(const Words& input)
      : input_(input), output_(input.size()), scratch_(2 * input.size() + (1 << 20)) {}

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

  void sort() override {
    run([&](void* scratch, std::size_t& size) {
      return cub::DeviceRadixSort::SortKeys(scratch, size, in(), out(), count());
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
  thrust::device_vector<std::uint32_t> output_;
  thrust::device_vector<std::uint32_t> scratch_;
};

}  // namespace

extern "C" Rival* koine_make_rival(const char* /*device_name*/, const Rival::Words& input) {
  return new Cub{input};
}

}  // namespace koine::bench
