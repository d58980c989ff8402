cmake_minimum_required(VERSION 3.25)
project(koine VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "One OpenCL C kernel on OpenCL, CUDA and HIP")

option(KOINE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(KOINE_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(KOINE_BENCH "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(KOINE_WERROR "Treat compiler warnings as errors" OFF)
set(KOINE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(BuildSettings)
include(Backends)

add_subdirectory(core)
foreach(backend IN LISTS KOINE_ENABLED_BACKENDS)
  add_subdirectory(backend_${backend})
endforeach()
add_subdirectory(core/compiler)

if(KOINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(KOINE_BENCH AND NOT KOINE_SANITIZE)
  add_subdirectory(bench)
endif()
