add_executable(koine-conformance harness/main.cpp harness/rig.cpp harness/table.cpp)
target_include_directories(koine-conformance PRIVATE .)
target_link_libraries(koine-conformance PRIVATE koine_testing)

# Each folder adds its files with target_sources(koine-conformance PRIVATE ...).
add_subdirectory(kernels)
add_subdirectory(runtime)

if(NOT WIN32)
  include(Runs.cmake)
endif()
