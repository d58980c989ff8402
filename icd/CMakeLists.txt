# Koine as an OpenCL platform. It needs OpenCL's headers, but not the OpenCL back end.
find_path(KOINE_OPENCL_INCLUDE CL/cl_icd.h)
if(APPLE)
  message(STATUS "Koine: the OpenCL platform is left out: Apple's OpenCL loads no other drivers")
  return()
elseif(NOT KOINE_OPENCL_INCLUDE)
  message(STATUS "Koine: the OpenCL platform is left out: install opencl-c-headers")
  return()
endif()
option(KOINE_REGISTER_ICD "Have the installation register Koine in /etc/OpenCL/vendors" OFF)

add_library(koine_icd SHARED
  box.cpp build.cpp context.cpp device.cpp entry.cpp event.cpp explain.cpp image.cpp kernel.cpp
  launch.cpp memory.cpp platform.cpp program.cpp queue.cpp sampler.cpp storage.cpp svm.cpp
  transfer.cpp vendor_queries.cpp)
target_include_directories(koine_icd SYSTEM PRIVATE "${KOINE_OPENCL_INCLUDE}")
target_compile_definitions(koine_icd PRIVATE CL_TARGET_OPENCL_VERSION=300)
target_link_libraries(koine_icd PRIVATE koine koine_support)
koine_seal_library(koine_icd)
target_sources(koine_icd PRIVATE $<$<PLATFORM_ID:Windows>:${CMAKE_CURRENT_SOURCE_DIR}/exports.def>)
set_target_properties(koine_icd PROPERTIES OUTPUT_NAME koine-icd INSTALL_RPATH "${koine_origin}"
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
if(TARGET koine_command)
  add_dependencies(koine_command koine_icd)
endif()

# For the tests, examples and benchmarks that are ordinary OpenCL programs.
find_library(KOINE_OPENCL_LOADER OpenCL)
if(KOINE_OPENCL_LOADER AND TARGET koine_opencl_headers)
  add_library(koine_opencl_client INTERFACE)
  target_link_libraries(koine_opencl_client INTERFACE koine_opencl_headers "${KOINE_OPENCL_LOADER}")
  target_compile_definitions(koine_opencl_client INTERFACE CL_USE_DEPRECATED_OPENCL_1_1_APIS)
endif()

if(NOT KOINE_INSTALL)
  return()
endif()
install(TARGETS koine_icd LIBRARY COMPONENT tools RUNTIME COMPONENT tools ARCHIVE COMPONENT development)
if(KOINE_REGISTER_ICD AND NOT WIN32)
  # The prefix is known only when it is installed.
  install(CODE "
    set(folder \"${CMAKE_INSTALL_LIBDIR}\")
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}\")
    file(WRITE \"${CMAKE_CURRENT_BINARY_DIR}/koine.icd\" \"\${folder}/libkoine-icd.so\\n\")"
    COMPONENT tools)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/koine.icd" DESTINATION /etc/OpenCL/vendors
    COMPONENT tools)
endif()
