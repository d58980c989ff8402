#pragma once

// For the plain OpenCL programs that the benchmarks run.

#include <CL/cl.h>

#include <array>
#include <iostream>
#include <stdexcept>
#include <string>
#include <string_view>

inline void expect_success(cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error{"error " + std::to_string(status)};
}

/// Also prints where it is, as clpeak counts.
inline cl_device_id find_device(std::string_view wanted) {
  std::array<cl_platform_id, 16> platforms{};
  clGetPlatformIDs(platforms.size(), platforms.data(), nullptr);
  for (std::size_t p = 0; p < platforms.size() && platforms[p] != nullptr; ++p) {
    std::array<cl_device_id, 16> devices{};
    clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr);
    for (std::size_t d = 0; d < devices.size() && devices[d] != nullptr; ++d) {
      std::array<char, 256> name{};
      clGetDeviceInfo(devices[d], CL_DEVICE_NAME, name.size(), name.data(), nullptr);
      if (name.data() != wanted) continue;
      std::cout << p << ' ' << d << '\n';
      return devices[d];
    }
  }
  throw std::runtime_error{"no OpenCL platform has this device"};
}
