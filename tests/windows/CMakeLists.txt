# The tests of a build for Windows. docs/windows.md says what they show under Wine.

set(KOINE_LINUX_END "" CACHE FILEPATH
    "Under Wine and without KOINE_COMPILER: the koine-linux-end of a build for Linux")
set(KOINE_WINDOWS_NVRTC "" CACHE PATH "A folder with NVRTC's DLLs, to compile the suite with")
if(NOT TARGET koine_opencl_headers OR NOT KOINE_COMMAND OR NOT (KOINE_COMPILER OR KOINE_LINUX_END))
  message(FATAL_ERROR "KOINE_TESTS needs the OpenCL back end, KOINE_COMMAND and KOINE_COMPILER")
endif()

add_executable(koine-stand-in stand_in.cpp)
target_link_libraries(koine-stand-in PRIVATE koine_worker)
add_executable(koine-ending ending.cpp)
target_link_libraries(koine-ending PRIVATE koine)
add_library(koine-test-driver SHARED driver.cpp)
target_link_libraries(koine-test-driver PRIVATE koine_support koine_opencl_headers)
set_target_properties(koine-test-driver PROPERTIES PREFIX "")

add_executable(koine-windows-tests device_test.cpp files_test.cpp helper_test.cpp libraries_test.cpp)
target_link_libraries(koine-windows-tests PRIVATE koine_test_main koine_opencl_headers advapi32)

if(NOT KOINE_COMPILER)
  add_executable(koine-relay relay.cpp "${PROJECT_SOURCE_DIR}/core/rtc/runtime_compiler.cpp"
    "${PROJECT_SOURCE_DIR}/backend_cuda/compiler/target.cpp")
  target_include_directories(koine-relay PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_definitions(koine-relay PRIVATE KOINE_LINUX_END="${KOINE_LINUX_END}")
  target_link_libraries(koine-relay PRIVATE koine_module koine_worker)
  set_target_properties(koine-relay PROPERTIES UNITY_BUILD OFF)
  list(APPEND koine_test_settings "KOINE_COMPILER=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/koine-relay.exe")
endif()
if(KOINE_WINDOWS_NVRTC)
  list(APPEND koine_test_settings "KOINE_NVRTC_PATH=${KOINE_WINDOWS_NVRTC}")
endif()

add_subdirectory(../unit/runtime unit)
foreach(suite IN ITEMS device files libraries platform processes)
  koine_add_test(windows.${suite} koine-windows-tests -ts=${suite})
endforeach()
koine_add_test(windows.conformance koine-conformance --backend opencl --expect opencl)

# The suite again, with each kernel also compiled by NVRTC. The kernels have run by then, so that
# PoCL has them in its cache.
if(KOINE_WINDOWS_NVRTC AND TARGET koine_cuda_headers)
  set(part "-ts=language,C11 atomics,images on the host")
  if(KOINE_THOROUGH_TESTS)
    set(part "")
  endif()
  koine_add_test(windows.nvrtc koine-conformance --backend opencl --compile-for cuda:sm_90 ${part})
  koine_add_test(windows.nvrtc_long koine-windows-tests -ts=nvrtc)
  set_tests_properties(windows.nvrtc PROPERTIES DEPENDS windows.conformance)
endif()
set_tests_properties(windows.conformance PROPERTIES COST 100 TIMEOUT 1200)
