#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>

#include "rival.hpp"

namespace koine::bench {
namespace {

namespace compute = boost::compute;

class BoostCompute final : public Rival {
 public:
  BoostCompute(const compute::device& device, const Words& input)
      : context_{device},
        queue_{context_, device},
        input_{input.begin(), input.end(), queue_},
        output_{input.size(), context_} {}

  void prepare() override {
    compute::copy(input_.begin(), input_.end(), output_.begin(), queue_);
    queue_.finish();
  }

  std::uint32_t reduce() override {
    std::uint32_t sum = 0;
    compute::reduce(input_.begin(), input_.end(), &sum, queue_);
    return sum;
  }

  void exclusive_scan() override {
    compute::exclusive_scan(input_.begin(), input_.end(), output_.begin(), queue_);
    queue_.finish();
  }

  void sort() override {
    compute::sort(output_.begin(), output_.end(), queue_);
    queue_.finish();
  }

  Words output() override {
    Words words(output_.size());
    compute::copy(output_.begin(), output_.end(), words.begin(), queue_);
    return words;
  }

 private:
  compute::context context_;
  compute::command_queue queue_;
  compute::vector<std::uint32_t> input_;
  compute::vector<std::uint32_t> output_;
};

}  // namespace

extern "C" __attribute__((visibility("default"))) Rival* koine_make_rival(const char* device_name,
                                                                          const Words& input) {
  return new BoostCompute{compute::system::find_device(device_name), input};
}

}  // namespace koine::bench
