#include "kernels/support/runner.hpp"

namespace koine::conformance {

Subject subject() {
  const DeviceInfo& info = device().info();
  const bool is_simulated = is_emulated() || info.name.starts_with("Oclgrind");
  return {.is_real_gpu = info.type == DeviceInfo::Type::gpu && !is_simulated,
          .has_fp64 = info.has_fp64,
          .max_group_size = info.max_group_size};
}

void run_kernel(const KernelSource& source, const std::string& name, const Range& range,
                const std::vector<std::span<std::byte>>& buffers) {
  std::vector<Buffer<std::byte>> copies;
  copies.reserve(buffers.size());
  for (const std::span<const std::byte> bytes : buffers) copies.emplace_back(queue(), bytes);
  queue().launch(build(source.text, source.options).kernel(name), range,
                 std::vector<Argument>(copies.begin(), copies.end()));
  for (std::size_t i = 0; i < buffers.size(); ++i) queue().read(copies[i], buffers[i]);
}

}  // namespace koine::conformance
