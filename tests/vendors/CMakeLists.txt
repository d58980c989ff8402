# Vendors' real compilers, for devices that no test here can run on.

set(KOINE_OLDEST_NVRTC "" CACHE FILEPATH "NVRTC 12.0's library, to compile the suite with")
set(KOINE_OCLOC "" CACHE FILEPATH "Intel's GPU compiler, to compile the suite with")
find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(koine $<TARGET_FILE:koine_command>)
set(nvidia_test ${Python3_EXECUTABLE} "${CMAKE_CURRENT_SOURCE_DIR}/nvidia_test.py" ${koine})
set(compile_saved "${CMAKE_CURRENT_SOURCE_DIR}/compile-saved" ${koine} "${KOINE_SAVED_SOURCES}")

if(TARGET koine_cuda_headers)
  koine_add_test(vendors.narrow_extrema ${nvidia_test} narrow)
  koine_add_test(vendors.packed_bytes ${nvidia_test} packed)
  koine_add_test(vendors.merged_pointers ${nvidia_test} merged)
endif()

if(KOINE_OLDEST_NVRTC AND TARGET koine_cuda_headers AND TARGET koine_opencl_headers)
  set(oldest_nvrtc ${CMAKE_COMMAND} -E env "KOINE_NVRTC_LIBRARY=${KOINE_OLDEST_NVRTC}")
  koine_add_test(vendors.nvrtc_12_0 ${oldest_nvrtc} ${compile_saved} nvrtc)
  koine_add_test(vendors.sm_52 ${oldest_nvrtc} ${nvidia_test} maxwell)
else()
  koine_skip_test(vendors.nvrtc_12_0 "scripts/test --with-other-drivers fetches NVRTC 12.0.")
endif()

if(KOINE_OCLOC AND TARGET koine_opencl_headers)
  koine_add_test(vendors.ocloc ${compile_saved} "${KOINE_OCLOC}")
else()
  koine_skip_test(vendors.ocloc "scripts/test --with-other-drivers installs ocloc.")
endif()
set_tests_properties(vendors.nvrtc_12_0 vendors.ocloc PROPERTIES
  FIXTURES_REQUIRED saved_sources COST 90 TIMEOUT 1800)
