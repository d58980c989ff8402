add_library(koine_target_cuda STATIC target.cpp)
target_link_libraries(koine_target_cuda PUBLIC koine_rtc)

set_property(GLOBAL APPEND PROPERTY KOINE_INTRINSICS
  "cuda=${CMAKE_CURRENT_SOURCE_DIR}/intrinsics.cl"
  "cuda_sm_80=${CMAKE_CURRENT_SOURCE_DIR}/sm_80.cl"
  "cuda_sm_90=${CMAKE_CURRENT_SOURCE_DIR}/sm_90.cl")
