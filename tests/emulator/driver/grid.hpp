#pragma once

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

/// Runs the blocks one after another, each thread as a fiber. A wild access gives
/// `illegal_address`; threads that wait for each other in vain give `launch_failed`. One launch
/// runs at a time.
Status run_grid(const Launch& launch, const Memory& memory);

}  // namespace koine::emulator
