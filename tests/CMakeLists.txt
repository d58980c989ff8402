find_package(doctest REQUIRED)

# Tests spend their time in kernels and compilers, so they are built for a quick build.
add_compile_options(${koine_unoptimized})

# koine_testing: doctest and the shared checks. koine_test_main adds an ordinary main().
add_library(koine_testing STATIC support/checks.cpp support/doctest.cpp)
target_include_directories(koine_testing PUBLIC .)
target_compile_definitions(koine_testing PUBLIC
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS DOCTEST_CONFIG_USE_STD_HEADERS)
target_link_libraries(koine_testing PUBLIC doctest::doctest koine_support koine)
add_library(koine_test_main STATIC support/main.cpp)
target_link_libraries(koine_test_main PUBLIC koine_testing)

option(KOINE_THOROUGH_TESTS "Also run the slowest tests, and compile the suite for older GPUs" OFF)
set(koine_slow_tests
  builtins conformance.emulated_cuda_optimized conformance.emulated_cuda_rest
  conformance.emulated_hip_other_tiles conformance.emulated_hip_rest deployment.emulated_hip
  differential.csmith differential.grids differential.optimized icd.emulated_cuda icd.emulated_hip
  icd.pyopencl load.failures_opencl)

# Registers a test whose built programs are cached in the build folder, not in the user's. It also gets
# the variables in koine_test_settings.
function(koine_add_test name)
  if(name IN_LIST koine_slow_tests AND NOT KOINE_THOROUGH_TESTS AND NOT KOINE_SANITIZE)
    add_test(NAME ${name} COMMAND sh -c "echo 'scripts/test --thorough runs it.' && exit 77")
  else()
    add_test(NAME ${name} COMMAND ${ARGN})
  endif()
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "KOINE_CACHE_DIR=${PROJECT_BINARY_DIR}/cache;KOINE_VERIFY=1;KOINE_BACKEND=;KOINE_DEVICE="
    SKIP_RETURN_CODE 77)
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT ${koine_test_settings})
endfunction()

function(koine_skip_test name reason)
  koine_add_test(${name} sh -c "echo \"$0\" && exit 77" "${reason}")
endfunction()

if(WIN32)
  add_subdirectory(conformance)
  add_subdirectory(windows)
  return()
endif()
if(KOINE_SANITIZE STREQUAL "thread")
  add_subdirectory(emulator)
  add_subdirectory(load)
  return()
endif()
if(NOT KOINE_COMPILER OR NOT KOINE_COMMAND)
  message(FATAL_ERROR "KOINE_TESTS needs KOINE_COMPILER and KOINE_COMMAND")
endif()

# These run drivers and vendors' compilers, which sanitizers cannot see into.
if(NOT KOINE_SANITIZE)
  add_subdirectory(emulator)
  set(KOINE_SAVED_SOURCES "${PROJECT_BINARY_DIR}/saved-sources")
  add_subdirectory(conformance)
  add_subdirectory(vendors)
  add_subdirectory(hip_on_cuda)
  add_subdirectory(load)
  add_subdirectory(process)
  if(TARGET koine_opencl_headers)
    add_subdirectory(cli)
    add_subdirectory(docs)
  endif()
  add_subdirectory(deployment)
  add_subdirectory(c_api)
  add_subdirectory(windows/linux_end)

  if(TARGET koine_opencl_client)
    add_subdirectory(icd)
  endif()
endif()
koine_add_test(layers.compiler "${CMAKE_CURRENT_SOURCE_DIR}/check-layers"
  "${PROJECT_SOURCE_DIR}/core/compiler" ir "frontend library" analysis lower check optimize emit)
koine_add_test(layers.runtime "${CMAKE_CURRENT_SOURCE_DIR}/check-layers" --nothing-on-top
  "${PROJECT_SOURCE_DIR}/core/runtime" base backend timeline memory program command optimizer
  queue api)
koine_add_test(layers.system "${CMAKE_CURRENT_SOURCE_DIR}/check-portability" "${PROJECT_SOURCE_DIR}")
add_subdirectory(golden)
add_subdirectory(unit/compiler)
add_subdirectory(unit/runtime)
if(NOT KOINE_SANITIZE)
  add_subdirectory(differential)
endif()
