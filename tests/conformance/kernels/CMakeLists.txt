# The tests of the kernel language. They go into koine-conformance, and into koine-reference, which
# gives their sources straight to an OpenCL driver.

cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH suite)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${suite}/cases/*.cl" "${suite}/kernels/*.cl"
  "${suite}/kernels/*.clcpp")

add_library(koine_kernel_tests OBJECT
  builtins/conversion_test.cpp builtins/integer_test.cpp
  builtins/self_checking_test.cpp language/language_test.cpp model/model_test.cpp
  objects/enqueue_test.cpp objects/image_format_test.cpp objects/image_sampling_test.cpp
  objects/pipe_test.cpp
  support/number.cpp support/self_check.cpp support/table.cpp)
koine_embed_texts(koine_kernel_tests kernels/support/embedded.hpp koine::conformance::embedded_files
  "${suite}" ${sources})
target_include_directories(koine_kernel_tests PUBLIC ..)
target_link_libraries(koine_kernel_tests PUBLIC koine_testing)

# These need MPFR, which the cross build for Windows has no package of.
if(NOT WIN32)
  # Static, so that the suite also runs on machines without them.
  find_library(KOINE_MPFR libmpfr.a REQUIRED)
  find_library(KOINE_GMP libgmp.a REQUIRED)
  target_sources(koine_kernel_tests PRIVATE builtins/exact.cpp builtins/math_test.cpp)
  target_link_libraries(koine_kernel_tests PUBLIC "${KOINE_MPFR}" "${KOINE_GMP}")
endif()

target_sources(koine-conformance PRIVATE support/runner.cpp ../cases/cases_test.cpp)
target_link_libraries(koine-conformance PRIVATE koine_kernel_tests koine_cli)

find_package(OpenCL QUIET)
if(OpenCL_FOUND AND TARGET koine_opencl_headers)
  add_executable(koine-reference support/direct_runner.cpp)
  target_link_libraries(koine-reference PRIVATE
    koine_kernel_tests koine_test_main koine_opencl_headers OpenCL::OpenCL)
endif()
