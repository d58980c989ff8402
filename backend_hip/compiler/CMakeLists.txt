add_library(koine_target_hip STATIC target.cpp)
target_link_libraries(koine_target_hip PUBLIC koine_rtc)

set_property(GLOBAL APPEND PROPERTY KOINE_INTRINSICS
  "hip=${CMAKE_CURRENT_SOURCE_DIR}/intrinsics.cl"
  "hip=${CMAKE_CURRENT_SOURCE_DIR}/media.cl")
