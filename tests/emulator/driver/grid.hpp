#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "device/abi.hpp"
#include "driver/memory.hpp"
#include "driver/status.hpp"

namespace koine::emulator {

struct Launch {
  Processor* processor;
  const EntryPoint* entry_point;
  Triple grid_size;
  Triple block_size;
  unsigned warp_size;
  std::vector<unsigned char> arguments;
};

/// What kernels can see of the machine.
struct Surroundings {
  const Memory& memory;
  bool loses_atomics;
  /// Nothing if there is no such texture.
  std::function<std::optional<std::array<float, 4>>(Word, const std::array<float, 3>&)> sample;
};

/// Runs the blocks one after another, each thread as a fiber. A wild access gives
/// `illegal_address`; threads that wait for each other in vain give `launch_failed`. One launch
/// runs at a time.
Status run_grid(const Launch& launch, const Surroundings& surroundings);

}  // namespace koine::emulator
