# The runs of the suite that CTest makes; docs/testing.md says what each is evidence for.

set(KOINE_INTEL_OPENCL "" CACHE PATH "A conda environment with intel-opencl-rt, to test on")

set(suite $<TARGET_FILE:koine-conformance>)
set(with_emulated_gpus "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-emulated-gpus")
# The features of OpenCL 2.0.
string(JOIN "," model_suites "C11 atomics" sub-groups "work-group collectives"
  "generic address space" "program scope*" images pipes "device-side enqueue")

function(koine_add_run name)
  koine_add_test(conformance.${name} ${ARGN})
  # They are the longest tests, so they start first.
  set_tests_properties(conformance.${name} PROPERTIES LABELS conformance COST 100 TIMEOUT 2400)
endfunction()

# The emulated runs take every kernel through the real compilers for sm_90 and gfx90a.
set(compile_for "")
if(KOINE_THOROUGH_TESTS AND TARGET koine_cuda_headers)
  list(APPEND compile_for --compile-for cuda:sm_75)
endif()
if(KOINE_THOROUGH_TESTS AND TARGET koine_hip_headers)
  list(APPEND compile_for --compile-for hip:gfx1030)
endif()
if(TARGET koine_opencl_headers)
  set(expected --expect opencl)
endif()
koine_add_test(conformance.forget_sources ${CMAKE_COMMAND} -E rm -rf "${KOINE_SAVED_SOURCES}")
koine_add_run(devices ${suite} ${expected} ${compile_for} --save-sources "${KOINE_SAVED_SOURCES}")
set_tests_properties(conformance.forget_sources PROPERTIES FIXTURES_SETUP no_sources COST 200)
set_tests_properties(conformance.devices PROPERTIES
  FIXTURES_REQUIRED no_sources FIXTURES_SETUP saved_sources)

# These take most of an emulated run's time.
string(JOIN "," slow_suites algorithms conversions images "integer functions" maths "matrix tiles"
  "other built-ins" sub-groups "work-group collectives")
foreach(backend IN ITEMS cuda hip)
  if(TARGET koine_${backend}_headers)
    set(emulated ${with_emulated_gpus} ${suite} --backend ${backend} --device 0 --expect ${backend})
    koine_add_run(emulated_${backend} ${emulated} "-tse=${slow_suites}")
    koine_add_run(emulated_${backend}_rest ${emulated} "-ts=${slow_suites}")
  else()
    koine_skip_test(conformance.emulated_${backend} "The ${backend} back end is not built.")
  endif()
endforeach()

# The suite again in another mode, with the plain variants from the cache.
function(koine_add_mode_run backend name setting)
  if(NOT TARGET koine_${backend}_headers)
    return()
  endif()
  koine_add_run(emulated_${backend}_${name} ${with_emulated_gpus} ${CMAKE_COMMAND} -E env ${setting}
    ${suite} --backend ${backend} --device 0 --expect ${backend} ${ARGN})
  set_tests_properties(conformance.emulated_${backend}_${name} PROPERTIES
    DEPENDS "conformance.emulated_${backend};conformance.emulated_${backend}_rest")
endfunction()
koine_add_mode_run(cuda taking_turns KOINE_EMULATOR_CONCURRENT_ACCESS=0 "-ts=shared virtual memory")
koine_add_mode_run(hip lost_atomics KOINE_EMULATOR_LOST_ATOMICS=1 "-ts=shared virtual memory")
koine_add_mode_run(hip other_tiles KOINE_EMULATOR_OTHER_TILES=1 "-ts=matrix tiles" "-tce=blocks*")
koine_add_mode_run(cuda optimized KOINE_OPTIMIZE=force)

set(KOINE_ROCM6 "" CACHE PATH "A conda environment with ROCm 6, to compile the suite with")
if(KOINE_ROCM6 AND TARGET koine_hip_headers AND TARGET koine_opencl_headers)
  koine_add_run(rocm6 ${CMAKE_COMMAND} -E env "ROCM_PATH=${KOINE_ROCM6}"
    ${suite} --backend opencl --compile-for hip:gfx942 --compile-for hip:gfx1100)
else()
  koine_skip_test(conformance.rocm6 "scripts/test --with-rocm6 fetches ROCm 6.")
endif()

set(KOINE_RUSTICL "" CACHE FILEPATH "The .icd file of Mesa's rusticl, to test on")
if(KOINE_RUSTICL AND TARGET koine_opencl_headers)
  file(COPY "${KOINE_RUSTICL}" DESTINATION rusticl)
  # It runs on the processor, but as a GPU it gets the code for drivers of which nothing is known.
  koine_add_run(rusticl ${CMAKE_COMMAND} -E env LP_CL=1 RUSTICL_ENABLE=llvmpipe
    RUSTICL_DEVICE_TYPE=gpu "OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/rusticl"
    ${suite} --backend opencl --expect opencl)
else()
  koine_skip_test(conformance.rusticl "scripts/test --with-other-drivers installs Mesa's OpenCL.")
endif()

foreach(version 5 7)
  set(KOINE_POCL_${version} "" CACHE PATH "A prefix that has PoCL ${version}, to test on")
  if(KOINE_POCL_${version} AND TARGET koine_opencl_headers)
    koine_add_run(pocl_${version} ${CMAKE_COMMAND} -E env
      "OCL_ICD_VENDORS=${KOINE_POCL_${version}}/etc/OpenCL/vendors"
      ${suite} --backend opencl --expect opencl)
  else()
    koine_skip_test(conformance.pocl_${version} "scripts/test --with-other-drivers fetches it.")
  endif()
endforeach()

find_library(KOINE_OCLGRIND oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(KOINE_THOROUGH_TESTS AND KOINE_OCLGRIND AND TARGET koine_opencl_headers)
  file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/oclgrind/oclgrind.icd" "${KOINE_OCLGRIND}\n")
  # It cannot interpret all that its optimiser and inliner make, and its rounding conversions and some
  # mixed vector and scalar overloads are wrong, so it does not get the built-ins' tests.
  koine_add_run(oclgrind ${CMAKE_COMMAND} -E env
    "OCLGRIND_BUILD_OPTIONS=-cl-opt-disable -Dalways_inline="
    "OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/oclgrind" ${suite} --backend opencl --expect opencl
    "-ts=${model_suites},cases,language" "-tce=the traps of OpenCL C 1.2")
else()
  koine_skip_test(conformance.oclgrind "scripts/test --thorough runs it, if Oclgrind is installed.")
endif()

if(KOINE_INTEL_OPENCL AND TARGET koine-reference)
  # The runtime needs a newer C++ library than the system's.
  set(on_intel ${CMAKE_COMMAND} -E env "OCL_ICD_VENDORS=${KOINE_INTEL_OPENCL}/etc/OpenCL/vendors"
    "LD_PRELOAD=${KOINE_INTEL_OPENCL}/lib/libstdc++.so.6")
  koine_add_run(intel ${on_intel} ${suite} --backend opencl --expect opencl)
  koine_add_run(reference ${on_intel} $<TARGET_FILE:koine-reference> "-ts=${model_suites}")
else()
  koine_skip_test(conformance.intel "scripts/test --with-intel fetches Intel's runtime.")
  koine_skip_test(conformance.reference "scripts/test --with-intel fetches Intel's runtime.")
endif()
