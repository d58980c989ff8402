# koine-bench finds its kernels in share/koine-bench, beside the folder that it is in.
set(KOINE_BENCH_CUDA_ARCH sm_90 CACHE STRING "The GPU that nvcc builds the baselines for")
set(kernel_folder "${PROJECT_BINARY_DIR}/share/koine-bench")
file(MAKE_DIRECTORY "${kernel_folder}")

add_library(koine_bench_harness STATIC
  harness/bench.cpp harness/corpus.cpp harness/plain_launch.cpp harness/programs.cpp)
target_include_directories(koine_bench_harness PUBLIC . PRIVATE ..)
target_link_libraries(koine_bench_harness PUBLIC koine koine_support)

file(GLOB portable_kernels CONFIGURE_DEPENDS kernels/*.cl)
foreach(kernel IN LISTS portable_kernels)
  configure_file("${kernel}" "${kernel_folder}" COPYONLY)
endforeach()

function(koine_add_baseline backend)
  string(TOUPPER "KOINE_BENCH_${backend}" macro)
  target_sources(koine_bench_harness PRIVATE harness/${backend}_baseline.cpp ${ARGN})
  target_compile_definitions(koine_bench_harness PRIVATE ${macro})
  target_link_libraries(koine_bench_harness PRIVATE koine_${backend}_headers)
endfunction()

if(TARGET koine_opencl_headers)
  koine_add_baseline(opencl)
endif()
if(TARGET koine_cuda_headers)
  find_program(KOINE_NVCC nvcc HINTS "${KOINE_CUDA_INCLUDE}/../bin" /usr/local/cuda/bin)
endif()
if(TARGET koine_cuda_headers AND KOINE_NVCC)
  file(GLOB cuda_kernels CONFIGURE_DEPENDS kernels/*.cu)
  foreach(kernel IN LISTS cuda_kernels)
    cmake_path(GET kernel STEM name)
    # Only kernels that launch kernels are linked with the device runtime, which would slow others.
    set(link "$<$<STREQUAL:${name},nested>:-rdc=true;-dlink;-lcudadevrt>")
    add_custom_command(OUTPUT "${kernel_folder}/${name}.fatbin" VERBATIM COMMAND_EXPAND_LISTS
      DEPENDS "${kernel}" "$<$<STREQUAL:${name},shapes>:${CMAKE_CURRENT_SOURCE_DIR}/kernels/shapes.cl>"
      COMMAND "${KOINE_NVCC}" -O3 "${link}" -fatbin -arch=${KOINE_BENCH_CUDA_ARCH} "${kernel}"
              -o "${kernel_folder}/${name}.fatbin")
    list(APPEND fatbins "${kernel_folder}/${name}.fatbin")
  endforeach()
  koine_add_baseline(cuda ${fatbins})
else()
  message(STATUS "Koine: the benchmarks' CUDA baselines are left out: nvcc was not found")
endif()

add_executable(koine-bench-footprint footprint.cpp)
target_link_libraries(koine-bench-footprint PRIVATE koine_bench_harness)

add_executable(koine-bench-whole-run whole_run.cpp)
target_link_libraries(koine-bench-whole-run PRIVATE koine_bench_harness)

add_executable(koine-bench harness/main.cpp
  collectives.cpp
  everyday.cpp
  algorithms.cpp
  elementwise.cpp
  translation.cpp
  overheads.cpp
  shapes.cpp
  transfers.cpp
  tree.cpp
  whole_runs.cpp)
set_source_files_properties(harness/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(koine-bench PRIVATE koine_bench_harness nlohmann_json::nlohmann_json)
add_dependencies(koine-bench koine-bench-footprint koine-bench-whole-run)
add_subdirectory(libraries)

if(TARGET koine_opencl_client)
  add_executable(koine-bench-builds build_client.cpp)
  target_link_libraries(koine-bench-builds PRIVATE koine_opencl_client)
  add_executable(koine-bench-particles particle_step.cpp)
  target_link_libraries(koine-bench-particles PRIVATE koine_bench_harness)
  target_sources(koine-bench PRIVATE first_results.cpp)
  add_dependencies(koine-bench koine-bench-builds koine-bench-particles koine_command)
endif()

find_library(KOINE_CLBLAST clblast)
if(TARGET koine_opencl_client AND KOINE_CLBLAST)
  add_executable(koine-bench-opencl opencl_client.cpp)
  target_link_libraries(koine-bench-opencl PRIVATE koine_opencl_client "${KOINE_CLBLAST}")
  target_sources(koine-bench PRIVATE opencl_platform.cpp)
  add_dependencies(koine-bench koine-bench-opencl koine_command)
else()
  message(STATUS "Koine: the benchmark of the OpenCL platform is left out: it needs CLBlast")
endif()

# Their baselines need more of CUDA than `Baseline` offers.
if(TARGET koine_cuda_headers AND KOINE_NVCC)
  target_sources(koine-bench PRIVATE resources.cpp sgemm.cpp)
  target_include_directories(koine-bench PRIVATE ..)
  target_link_libraries(koine-bench PRIVATE koine_cuda_headers)
endif()

find_program(KOINE_READELF NAMES llvm-readelf-19 llvm-readelf)
find_program(KOINE_OBJDUMP NAMES llvm-objdump-19 llvm-objdump)
if(TARGET koine_target_hip AND KOINE_READELF AND KOINE_OBJDUMP)
  configure_file(kernels/elementwise.cu "${kernel_folder}" COPYONLY)
  configure_file(kernels/everyday.cu "${kernel_folder}" COPYONLY)
  add_executable(koine-bench-amd amd_code.cpp)
  target_include_directories(koine-bench-amd PRIVATE ..)
  target_compile_definitions(koine-bench-amd PRIVATE
    KOINE_READELF="${KOINE_READELF}" KOINE_OBJDUMP="${KOINE_OBJDUMP}")
  target_link_libraries(koine-bench-amd PRIVATE koine_bench_harness koine_target_hip)
endif()
