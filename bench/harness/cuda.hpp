#pragma once

#include "backend_cuda/api.hpp"

namespace koine::bench {

inline void check_cuda(CUresult status) {
  if (status != CUDA_SUCCESS) {
    throw std::runtime_error{formatted("the baseline got CUDA error {}", static_cast<int>(status))};
  }
}

}  // namespace koine::bench
