#pragma once

// The tests of the kernel language reach a device only through this file. In `koine-conformance` it
// goes through Koine; in `koine-reference` it gives the same source straight to an OpenCL driver,
// which confirms the expected values.

#include <array>
#include <cstddef>
#include <cstdint>
#include <koine/range.hpp>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "harness/conformance.hpp"

namespace koine::conformance {

struct Subject {
  bool is_reference = false;
  bool is_real_gpu = false;  ///< So it can take many more samples.
  bool has_fp64 = false;
  std::uint32_t max_group_size = 0;
  bool has_int64_atomics = true;
  bool has_subnormal_floats = true;
  bool is_llvmpipe = false;  ///< Mesa's device on the processor, which has faults of its own.
  bool is_stand_in = false;  ///< It does not have the instructions of its target.
  std::string target;        ///< Empty for a reference.
};

Subject subject();

struct KernelSource {
  std::string text;
  std::string options;
};

struct HostImage {
  ImageKind kind = ImageKind::image_2d;
  ImageFormat format;
  /// Width, height and depth, which is also an array's layers.
  std::array<std::size_t, 3> size{1, 1, 1};
  std::vector<std::byte> pixels;
  bool is_exact = false;
};

struct EmptyPipe {
  std::uint32_t packet_size = 0;
  std::uint32_t capacity = 0;
};

/// Buffers and images are copied to the device and back.
using Operand = std::variant<std::span<std::byte>, HostImage*, EmptyPipe, Sampler>;

struct Step {
  std::string kernel;
  Range range;
};

/// Launches the kernels in order, each with the same arguments.
void run_steps(const KernelSource& source, const std::vector<Step>& steps,
               const std::vector<Operand>& operands);

template <class Element>
Operand operand_of(std::vector<Element>& buffer) {
  return std::as_writable_bytes(std::span{buffer});
}
inline Operand operand_of(HostImage& image) { return &image; }
inline Operand operand_of(const Operand& operand) { return operand; }

template <class... Operands>
void run(const KernelSource& source, const std::string& name, const Range& range,
         Operands&&... operands) {
  run_steps(source, {{name, range}}, {operand_of(operands)...});
}

}  // namespace koine::conformance
