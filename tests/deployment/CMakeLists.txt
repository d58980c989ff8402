# What a team meets in shipping its program: .kbin files, typed headers, interop, the cache, doctor.

add_executable(koine-deployment-tests
  algorithms_test.cpp binary_test.cpp cache_test.cpp doctor_test.cpp includes_test.cpp
  on_demand_test.cpp set_up.cpp stream_interop_test.cpp typed_test.cpp versions_test.cpp)
target_link_libraries(koine-deployment-tests PRIVATE koine_module koine_test_main)
target_compile_definitions(koine-deployment-tests PRIVATE
  KOINE_COMMAND="$<TARGET_FILE:koine_command>"
  KOINE_TEST_FILES="${CMAKE_CURRENT_SOURCE_DIR}"
  KOINE_BROKEN_DRIVERS="${CMAKE_CURRENT_BINARY_DIR}")
koine_add_kernels(koine-deployment-tests "kernels/2 odd's name.cl"
  NAMESPACE typed OPTIONS "-DOFFSET=(4000 + 'a' - 97)")
koine_add_kernels(koine-deployment-tests "kernels/2 odd's name.cl" NAMESPACE again DEFINES OFFSET=7)

target_sources(koine-deployment-tests PRIVATE templates_test.cpp)
koine_add_kernels(koine-deployment-tests kernels/templates.clcpp KERNELS "advance<float, 3>")

set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_library(old_compiler MODULE old_compiler.cpp)
add_dependencies(koine-deployment-tests old_compiler)

foreach(backend IN LISTS KOINE_ENABLED_BACKENDS)
  set(run ${CMAKE_COMMAND} -E env KOINE_BACKEND=${backend} $<TARGET_FILE:koine-deployment-tests>)
  set(suites device,${backend},doctor.${backend},versions.${backend})
  if(backend STREQUAL "opencl")
    koine_add_test(deployment.opencl ${run} -ts=${suites},kept,command)
  else()
    koine_add_test(deployment.emulated_${backend}
      "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-emulated-gpus" ${run} -ts=${suites},emulated)
  endif()
endforeach()

if(NOT TARGET koine_opencl_headers)
  return()
endif()

find_package(OpenCL REQUIRED)
target_sources(koine-deployment-tests PRIVATE opencl_interop_test.cpp)
target_link_libraries(koine-deployment-tests PRIVATE koine_opencl_headers OpenCL::OpenCL)

foreach(fault IN ITEMS crash dependency exit needed no_device no_platform too_old)
  add_library(broken_${fault} SHARED broken_driver.cpp)
  target_compile_definitions(broken_${fault} PRIVATE FAULT="${fault}")
  target_link_libraries(broken_${fault} PRIVATE koine_opencl_headers)
  add_dependencies(koine-deployment-tests broken_${fault})
endforeach()
# It needs a library that the system's loader has no way to find.
target_link_libraries(broken_dependency PRIVATE broken_needed)
target_link_options(broken_dependency PRIVATE LINKER:--no-as-needed)
set_target_properties(broken_dependency PROPERTIES SKIP_BUILD_RPATH ON)
