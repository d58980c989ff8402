koine_add_test(differential.csmith "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-emulated-gpus"
  "${CMAKE_CURRENT_SOURCE_DIR}/csmith/run" $<TARGET_FILE:koine_command> 1 3 ${KOINE_ENABLED_BACKENDS})

find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND OR NOT TARGET koine_opencl_headers)
  koine_add_test(differential sh -c "echo 'It needs OpenCL, as the reference.' && exit 77")
  return()
endif()

add_executable(koine-differential
  expressions.cpp generator.cpp main.cpp prelude.cpp
  ../conformance/kernels/support/direct_runner.cpp)
target_include_directories(koine-differential PRIVATE ../conformance)
target_link_libraries(koine-differential PRIVATE koine_testing koine_opencl_headers OpenCL::OpenCL)

koine_add_test(differential "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-emulated-gpus"
  $<TARGET_FILE:koine-differential> 1 16 ${KOINE_ENABLED_BACKENDS})
