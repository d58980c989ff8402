# Other libraries' algorithms, as baselines. They are built only by the target koine-bench-rivals.
add_custom_target(koine-bench-rivals)

if(KOINE_NVCC)
  add_custom_command(OUTPUT "${kernel_folder}/cub.so" DEPENDS cub.cu rival.hpp VERBATIM
    COMMAND "${KOINE_NVCC}" -O3 -shared -Xcompiler=-fPIC -arch=${KOINE_BENCH_CUDA_ARCH}
            "${CMAKE_CURRENT_SOURCE_DIR}/cub.cu" -o "${kernel_folder}/cub.so")
  add_custom_target(koine_cub_rival DEPENDS "${kernel_folder}/cub.so")
  add_dependencies(koine-bench-rivals koine_cub_rival)
endif()

find_package(OpenCL QUIET)
find_path(KOINE_BOOST_COMPUTE boost/compute.hpp)
if(OpenCL_FOUND AND KOINE_BOOST_COMPUTE AND TARGET koine_opencl_headers)
  add_library(koine_boost_rival MODULE EXCLUDE_FROM_ALL boost_compute.cpp)
  target_link_libraries(koine_boost_rival PRIVATE koine_opencl_headers OpenCL::OpenCL)
  set_target_properties(koine_boost_rival PROPERTIES
    PREFIX "" OUTPUT_NAME boost_compute LIBRARY_OUTPUT_DIRECTORY "${kernel_folder}")
  add_dependencies(koine-bench-rivals koine_boost_rival)
endif()
