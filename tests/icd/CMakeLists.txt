# Ordinary OpenCL programs, run by `koine exec`.
set(exec $<TARGET_FILE:koine_command> exec)
set(with_emulated_gpus "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-emulated-gpus")

function(koine_skip_client name package)
  koine_add_test(icd.${name} sh -c "echo \"$0\" && exit 77" "${package} is not installed.")
endfunction()

add_executable(koine-icd-tests
  rig.cpp buffer_test.cpp event_test.cpp image_test.cpp limits_test.cpp platform_test.cpp
  program_test.cpp)
target_link_libraries(koine-icd-tests PRIVATE koine_test_main koine_opencl_client)
target_compile_definitions(koine-icd-tests PRIVATE
  KOINE_KEPT_FILES="${PROJECT_SOURCE_DIR}/tests/deployment/kept")
set(suite $<TARGET_FILE:koine-icd-tests>)
koine_add_test(icd.opencl ${exec} --backend opencl -- ${suite} "-tce=several devices*")
if(TARGET koine_cuda_headers)
  # The first device is then an emulated GPU, and the last the CPU.
  koine_add_test(icd.emulated_cuda ${with_emulated_gpus} ${exec} -- ${suite})
  koine_add_test(icd.emulated_cuda_taking_turns ${with_emulated_gpus} ${CMAKE_COMMAND} -E env
    KOINE_EMULATOR_CONCURRENT_ACCESS=0 ${exec} --backend cuda -- ${suite} "-tc=shared virtual memory*")
endif()
if(TARGET koine_hip_headers)
  koine_add_test(icd.emulated_hip
    ${with_emulated_gpus} ${exec} --backend hip -- ${suite} "-tce=several devices*")
endif()

add_executable(koine-careless-client careless.c)
target_link_libraries(koine-careless-client PRIVATE koine_opencl_client)
add_executable(koine-exec-tests exec_test.cpp)
target_compile_definitions(koine-exec-tests PRIVATE KOINE_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_link_libraries(koine-exec-tests PRIVATE koine_test_main nlohmann_json::nlohmann_json)
find_program(KOINE_CLINFO clinfo)
find_program(KOINE_CLPEAK clpeak)
if(KOINE_CLINFO AND KOINE_CLPEAK)
  koine_add_test(icd.exec koine-exec-tests "-tce=races *")
else()
  koine_skip_client(exec "clinfo or clpeak")
endif()
if(KOINE_OCLGRIND)
  koine_add_test(icd.races koine-exec-tests "-tc=races *")
else()
  koine_skip_client(races oclgrind)
endif()

find_library(KOINE_CLBLAST clblast)
find_path(KOINE_BOOST_COMPUTE boost/compute.hpp)
if(KOINE_CLBLAST AND KOINE_BOOST_COMPUTE)
  add_executable(koine-library-clients libraries.cpp)
  target_link_libraries(koine-library-clients PRIVATE koine_test_main koine_opencl_client "${KOINE_CLBLAST}")
  koine_add_test(icd.libraries ${exec} --backend opencl -- $<TARGET_FILE:koine-library-clients>)
else()
  koine_skip_client(libraries "libclblast-dev or libboost-dev")
endif()

if(EXISTS /usr/lib/python3/dist-packages/pyopencl)
  koine_add_test(icd.pyopencl ${CMAKE_COMMAND} -E env "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache"
    ${exec} --backend opencl -- /usr/bin/python3 "${CMAKE_CURRENT_SOURCE_DIR}/pyopencl_test.py")
else()
  koine_skip_client(pyopencl python3-pyopencl)
endif()
