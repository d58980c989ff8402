#include <map>

#include "harness/bench.hpp"
#include "harness/cuda.hpp"

namespace koine::bench {
namespace {

class CudaBaseline final : public Baseline {
 public:
  explicit CudaBaseline(int ordinal) {
    check_cuda(api_.init(0U));
    check_cuda(api_.retain_context(&context_, ordinal));
    check_cuda(api_.set_context(context_));
    check_cuda(api_.create_stream(&stream_, CU_STREAM_NON_BLOCKING));
    // Koine is measured as in a program that has no context of its own.
    check_cuda(api_.set_context(nullptr));
  }

  std::string name() const override { return "CUDA"; }

  Memory allocate(std::size_t size) override {
    enter();
    CUdeviceptr address = 0;
    check_cuda(api_.allocate_device(&address, size));
    return allocations_.emplace_back(address);
  }

  void free_all() override {
    enter();
    for (const Memory memory : std::exchange(allocations_, {}))
      check_cuda(api_.free_device(memory));
    wait();
  }

  void write(Memory target, std::span<const std::byte> source) override {
    enter();
    check_cuda(
        api_.copy_1d(target, reinterpret_cast<CUdeviceptr>(source.data()), source.size(), stream_));
    wait();
  }

  void read(Memory source, std::span<std::byte> target, std::size_t offset) override {
    enter();
    check_cuda(api_.copy_1d(reinterpret_cast<CUdeviceptr>(target.data()), source + offset,
                            target.size(), stream_));
    wait();
  }

  Work launcher(const std::string& file, const std::string& kernel, const Range& range,
                std::vector<Value> arguments) override {
    return [this, launch = prepare(file, kernel, range, std::move(arguments))] {
      const auto& [function, grid, block, values, pointers] = *launch;
      enter();
      check_cuda(api_.launch(function, grid[0], grid[1], grid[2], block[0], block[1], block[2], 0U,
                             stream_, launch->pointers.data(), nullptr));
    };
  }

  Work early_launcher(const std::string& file, const std::string& kernel, const Range& range,
                      std::vector<Value> arguments) override {
    return [this, launch = prepare(file, kernel, range, std::move(arguments))] {
      const auto& [function, grid, block, values, pointers] = *launch;
      CUlaunchAttribute early{.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION};
      early.value.programmaticStreamSerializationAllowed = 1;
      const CUlaunchConfig shape{grid[0],  grid[1], grid[2], block[0], block[1],
                                 block[2], 0,       stream_, &early,   1};
      enter();
      check_cuda(api_.launch_with_attributes(&shape, function, launch->pointers.data(), nullptr));
    };
  }

  Work graph_of(const Work& work) override {
    enter();
    CUgraph graph = nullptr;
    CUgraphExec executable = nullptr;
    check_cuda(api_.begin_capture(stream_, CU_STREAM_CAPTURE_MODE_RELAXED));
    work();
    check_cuda(api_.end_capture(stream_, &graph));
    check_cuda(api_.instantiate(&executable, graph, 0ULL));
    wait();
    return [this, executable] {
      enter();
      check_cuda(api_.launch_graph(executable, stream_));
    };
  }

  void wait() override {
    enter();
    check_cuda(api_.wait_for_stream(stream_));
    check_cuda(api_.set_context(nullptr));
    is_current_ = false;
  }

 private:
  struct Prepared {
    CUfunction function = nullptr;
    std::array<unsigned, 3> grid{};
    std::array<unsigned, 3> block{};
    std::vector<Value> values;
    std::vector<void*> pointers;
  };

  std::shared_ptr<Prepared> prepare(const std::string& file, const std::string& kernel,
                                    const Range& range, std::vector<Value> arguments) {
    enter();
    CUmodule& module = modules_[file];
    if (module == nullptr) {
      check_cuda(
          api_.load_module(&module, Source::from_file(kernel_path(file + ".fatbin")).text.data()));
    }
    auto launch = std::make_shared<Prepared>();
    check_cuda(api_.get_function(&launch->function, module, kernel.c_str()));
    wait();
    for (std::size_t d = 0; d < 3; ++d) {
      const std::uint64_t size = range.local_size()[d];
      launch->block[d] = static_cast<unsigned>(size);
      launch->grid[d] = static_cast<unsigned>((range.global_size()[d] + size - 1) / size);
    }
    launch->values = std::move(arguments);
    for (Value& value : launch->values) launch->pointers.push_back(value.bytes.data());
    return launch;
  }

  /// The context stays current until the next `wait`.
  void enter() {
    if (!std::exchange(is_current_, true)) check_cuda(api_.set_context(context_));
  }

  backend::cuda::Api api_{os::SharedLibrary{"KOINE_CUDA_LIBRARY", {"libcuda.so.1"}}};
  CUcontext context_ = nullptr;
  bool is_current_ = false;
  CUstream stream_ = nullptr;
  std::map<std::string, CUmodule> modules_;
  std::vector<Memory> allocations_;
};

}  // namespace

std::unique_ptr<Baseline> make_cuda_baseline(int ordinal) {
  return std::make_unique<CudaBaseline>(ordinal);
}

}  // namespace koine::bench
