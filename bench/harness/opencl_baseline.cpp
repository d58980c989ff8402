#include <map>

#include "backend_opencl/api.hpp"
#include "harness/bench.hpp"
#include "support/text.hpp"

namespace koine::bench {
namespace {

void check_opencl(cl_int status) {
  if (status != CL_SUCCESS) {
    throw std::runtime_error{formatted("the baseline got OpenCL error {}", status)};
  }
}

class OpenClBaseline final : public Baseline {
 public:
  explicit OpenClBaseline(const std::string& device_name) : device_{find_device(device_name)} {
    context_ = made(api_.create_context, nullptr, 1U, &device_, nullptr, nullptr);
    queue_ = made(api_.create_queue, context_, device_, 0U);
  }

  std::string name() const override { return "OpenCL"; }

  Memory allocate(std::size_t size) override {
    return std::bit_cast<Memory>(buffers_.emplace_back(
        made(api_.create_buffer, context_, CL_MEM_READ_WRITE, size, nullptr)));
  }

  void free_all() override {
    for (cl_mem buffer : std::exchange(buffers_, {})) check_opencl(api_.release_buffer(buffer));
  }

  void write(Memory target, std::span<const std::byte> source) override {
    check_opencl(api_.write(queue_, std::bit_cast<cl_mem>(target), CL_FALSE, 0U, source.size(),
                            source.data(), 0U, nullptr, nullptr));
    wait();
  }

  void read(Memory source, std::span<std::byte> target, std::size_t offset) override {
    check_opencl(api_.read(queue_, std::bit_cast<cl_mem>(source), CL_TRUE, offset, target.size(),
                           target.data(), 0U, nullptr, nullptr));
  }

  Work launcher(const std::string& file, const std::string& name, const Range& range,
                std::vector<Value> arguments) override {
    cl_program& program = programs_[file];
    if (program == nullptr) {
      const std::string source = Source::from_file(kernel_path(file + ".cl")).text;
      const char* text = source.c_str();
      program = made(api_.create_program, context_, 1U, &text, nullptr);
      check_opencl(api_.build(program, 1U, &device_, "", nullptr, nullptr));
    }
    cl_kernel kernel = made(api_.create_kernel, program, name.c_str());
    for (cl_uint i = 0; i < arguments.size(); ++i) {
      const std::vector<std::byte>& bytes = arguments[i].bytes;
      check_opencl(api_.set_argument(kernel, i, bytes.size(), bytes.data()));
    }
    return [this, kernel, range] {
      check_opencl(api_.launch(queue_, kernel, range.dimensions(), nullptr,
                               range.global_size().data(), range.local_size().data(), 0U, nullptr,
                               nullptr));
    };
  }

  void wait() override { check_opencl(api_.finish(queue_)); }

 private:
  template <class Function, class... Arguments>
  static auto made(const Function& function, Arguments... arguments)
      -> decltype(function(arguments..., nullptr)) {
    cl_int status = CL_SUCCESS;
    const auto result = function(arguments..., &status);
    check_opencl(status);
    return result;
  }

  cl_device_id find_device(const std::string& wanted) const {
    constexpr cl_uint most = 32;
    std::array<cl_platform_id, most> platforms{};
    check_opencl(api_.get_platforms(most, platforms.data(), nullptr));
    for (cl_platform_id platform : platforms) {
      if (platform == nullptr) break;
      std::array<cl_device_id, most> devices{};
      api_.get_devices(platform, CL_DEVICE_TYPE_ALL, most, devices.data(), nullptr);
      for (cl_device_id device : devices) {
        if (device == nullptr) break;
        std::array<char, 1024> name{};
        check_opencl(
            api_.get_device_info(device, CL_DEVICE_NAME, name.size(), name.data(), nullptr));
        if (trimmed(name.data()) == wanted) return device;
      }
    }
    throw std::runtime_error{"the baseline cannot find " + wanted};
  }

  backend::opencl::Api api_{{os::SharedLibrary{"KOINE_OPENCL_LIBRARY", {"libOpenCL.so.1"}}}};
  cl_device_id device_;
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  std::map<std::string, cl_program> programs_;
  std::vector<cl_mem> buffers_;
};

}  // namespace

std::unique_ptr<Baseline> make_opencl_baseline(const std::string& device_name) {
  return std::make_unique<OpenClBaseline>(device_name);
}

}  // namespace koine::bench
