add_library(koine_c_api OBJECT
  boundary.cpp buffers.cpp devices.cpp launches.cpp native.cpp programs.cpp)
target_link_libraries(koine_c_api PRIVATE koine_support)
target_sources(koine PRIVATE $<TARGET_OBJECTS:koine_c_api>)
