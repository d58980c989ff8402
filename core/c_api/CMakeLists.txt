add_library(koine_c_api OBJECT
  boundary.cpp buffers.cpp devices.cpp launches.cpp native.cpp programs.cpp)
target_link_libraries(koine_c_api PRIVATE koine_support)
koine_export_from(koine_c_api)
target_sources(koine PRIVATE $<TARGET_OBJECTS:koine_c_api>)
