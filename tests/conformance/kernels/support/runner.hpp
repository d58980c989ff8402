#pragma once

// The tests of the kernel language reach a device only through this file. In `koine-conformance` it
// goes through Koine; in `koine-reference` it gives the same source straight to an OpenCL driver,
// which confirms the expected values.

#include <cstddef>
#include <cstdint>
#include <koine/range.hpp>
#include <span>
#include <string>
#include <vector>

#include "harness/conformance.hpp"

namespace koine::conformance {

struct Subject {
  bool is_reference = false;
  bool is_real_gpu = false;  ///< So it can take many more samples.
  bool has_fp64 = false;
  std::uint32_t max_group_size = 0;
};

Subject subject();

struct KernelSource {
  std::string text;
  std::string options;
};

/// Runs a kernel whose parameters are all `global` pointers, and reads them back.
void run_kernel(const KernelSource& source, const std::string& name, const Range& range,
                const std::vector<std::span<std::byte>>& buffers);

template <class... Elements>
void run(const KernelSource& source, const std::string& name, const Range& range,
         std::vector<Elements>&... buffers) {
  run_kernel(source, name, range, {std::as_writable_bytes(std::span{buffers})...});
}

}  // namespace koine::conformance
