add_library(koine_target_opencl STATIC target.cpp)
target_link_libraries(koine_target_opencl PUBLIC koine_support)

set_property(GLOBAL APPEND PROPERTY KOINE_INTRINSICS
  "opencl=${CMAKE_CURRENT_SOURCE_DIR}/intrinsics.cl"
  "opencl=${CMAKE_CURRENT_SOURCE_DIR}/special_values.cl"
  "opencl_cpu=${CMAKE_CURRENT_SOURCE_DIR}/cpu.cl"
  "opencl_nvidia=${CMAKE_CURRENT_SOURCE_DIR}/nvidia.cl"
  "opencl_portable=${CMAKE_CURRENT_SOURCE_DIR}/portable.cl")
