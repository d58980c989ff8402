#include "kernels/support/runner.hpp"

namespace koine::conformance {

Subject subject() {
  const DeviceInfo& info = device().info();
  return {.is_real_gpu = is_real_gpu(),
          .has_fp64 = info.has_fp64,
          .max_group_size = info.max_group_size,
          .has_int64_atomics = info.has_int64_atomics,
          .has_subnormal_floats = info.has_subnormal_floats,
          .is_llvmpipe = is_llvmpipe(),
          .is_stand_in = is_emulated() || info.name.ends_with("HIP on CUDA"),
          .target = info.target};
}

void run_steps(const KernelSource& source, const std::vector<Step>& steps,
               const std::vector<Operand>& operands) {
  std::vector<Argument> arguments;
  std::vector<std::function<void()>> read_backs;
  for (const Operand& operand : operands) {
    if (const auto* bytes = std::get_if<std::span<std::byte>>(&operand)) {
      const Buffer<std::byte> buffer{queue(), *bytes};
      arguments.emplace_back(buffer);
      read_backs.emplace_back([=] { queue().read(buffer, *bytes); });
    } else if (HostImage* const* found = std::get_if<HostImage*>(&operand)) {
      HostImage& host = **found;
      const auto [width, height, depth] = host.size;
      const Image image{
          queue(), {host.kind, host.format, width, height, depth, host.is_exact}, host.pixels};
      arguments.emplace_back(image);
      read_backs.emplace_back([image, &host] { queue().read(image, host.pixels); });
    } else if (const auto* pipe = std::get_if<EmptyPipe>(&operand)) {
      arguments.emplace_back(Pipe<std::byte>{queue(), pipe->capacity, pipe->packet_size});
    } else {
      arguments.emplace_back(std::get<Sampler>(operand));
    }
  }
  const Program program = build(source.text, source.options);
  for (const auto& [name, range] : steps) queue().launch(program.kernel(name), range, arguments);
  for (const auto& read_back : read_backs) read_back();
}

}  // namespace koine::conformance
