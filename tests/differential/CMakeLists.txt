koine_add_test(differential.csmith "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-emulated-gpus"
  "${CMAKE_CURRENT_SOURCE_DIR}/csmith/run" $<TARGET_FILE:koine_command> 1 3 ${KOINE_ENABLED_BACKENDS})

find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND OR NOT TARGET koine_opencl_headers)
  koine_add_test(differential sh -c "echo 'It needs OpenCL, as the reference.' && exit 77")
  return()
endif()

add_library(koine_direct_runner STATIC ../conformance/kernels/support/direct_runner.cpp)
target_include_directories(koine_direct_runner PUBLIC ../conformance)
target_link_libraries(koine_direct_runner PUBLIC koine_testing koine_opencl_headers OpenCL::OpenCL)

add_executable(koine-differential expressions.cpp generator.cpp main.cpp prelude.cpp)
target_link_libraries(koine-differential PRIVATE koine_direct_runner)
koine_add_test(differential "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-emulated-gpus"
  $<TARGET_FILE:koine-differential> 1 16 ${KOINE_ENABLED_BACKENDS})
if(TARGET koine_cuda_headers)
  koine_add_test(differential.optimized "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-emulated-gpus"
    ${CMAKE_COMMAND} -E env KOINE_OPTIMIZE=force $<TARGET_FILE:koine-differential> 17 2 cuda)
endif()

add_executable(koine-differential-grids grid_generator.cpp grid_main.cpp)
target_link_libraries(koine-differential-grids PRIVATE koine_direct_runner)
koine_add_test(differential.grids "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-emulated-gpus"
  ${CMAKE_COMMAND} -E env KOINE_OPTIMIZE=force
  $<TARGET_FILE:koine-differential-grids> 1 6 ${KOINE_ENABLED_BACKENDS})
