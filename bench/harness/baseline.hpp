#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <koine/koine.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace koine::bench {

/// A device through its bare driver. CUDA runs `bench/kernels/FILE.cu`, built by `nvcc -O3`; OpenCL
/// is given `FILE.cl` itself.
class Baseline {
 public:
  /// An address or a `cl_mem`, until `free_all`.
  using Memory = std::uint64_t;
  using Work = std::function<void()>;

  /// A kernel's argument, as its bytes.
  struct Value {
    template <class T>
    Value(const T& value) {
      const auto own = std::as_bytes(std::span{&value, 1});
      bytes.assign(own.begin(), own.end());
    }
    std::vector<std::byte> bytes;
  };

  /// Throws for a back end that has none. It starts nothing of Koine's.
  static std::unique_ptr<Baseline> of(const std::string& backend, int index,
                                      const std::string& name);
  virtual ~Baseline() = default;

  virtual std::string name() const = 0;
  virtual Memory allocate(std::size_t size) = 0;
  virtual void free_all() = 0;
  /// Both block, and take ordinary host memory.
  virtual void write(Memory target, std::span<const std::byte> source) = 0;
  virtual void read(Memory source, std::span<std::byte> target, std::size_t offset) = 0;
  /// The result enqueues the launch each time that it is called. The range has a local size.
  virtual Work launcher(const std::string& file, const std::string& kernel, const Range& range,
                        std::vector<Value> arguments) = 0;
  /// As `launcher`, for a kernel that begins by waiting for the one before it, and so may be
  /// started early. Only CUDA has that, from sm_90.
  virtual Work early_launcher(const std::string& file, const std::string& kernel,
                              const Range& range, std::vector<Value> arguments) {
    return launcher(file, kernel, range, std::move(arguments));
  }
  /// The result enqueues all that `work` does, as the driver's own graph if it has those.
  virtual Work graph_of(const Work& work) { return work; }
  virtual void wait() = 0;

  template <class T>
  Memory upload(const std::vector<T>& values) {
    const Memory memory = allocate(values.size() * sizeof(T));
    write(memory, std::as_bytes(std::span{values}));
    return memory;
  }

  template <class T>
  std::vector<T> download(Memory memory, std::size_t count) {
    std::vector<T> values(count);
    read(memory, std::as_writable_bytes(std::span{values}), 0);
    return values;
  }
};

std::unique_ptr<Baseline> make_cuda_baseline(int ordinal);
std::unique_ptr<Baseline> make_opencl_baseline(const std::string& device_name);

}  // namespace koine::bench
