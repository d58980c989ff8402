# Stand-ins for the CUDA and HIP libraries, which run emitted code on the host. Never installed.

configure_file(with-emulated-gpus "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-emulated-gpus" COPYONLY)

find_package(Boost CONFIG REQUIRED COMPONENTS context)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/emulator")

# ThreadSanitizer cannot follow the fibers, and it is Koine that it is to watch.
if(KOINE_SANITIZE STREQUAL "thread")
  add_compile_options(-fno-sanitize=thread)
endif()

add_library(koine_emulator STATIC
  compiler/host_compiler.cpp compiler/real_compiler.cpp
  driver/division.cpp driver/graph.cpp driver/grid.cpp driver/machine.cpp
  driver/memory.cpp driver/status.cpp driver/texture.cpp)
target_include_directories(koine_emulator PUBLIC .)
target_link_libraries(koine_emulator PUBLIC koine_support PRIVATE Boost::context)
# Every thread of every kernel passes through the scheduler, which follows frame pointers.
target_compile_options(koine_emulator PRIVATE -O1 -fno-omit-frame-pointer)
set_source_files_properties(compiler/host_compiler.cpp PROPERTIES COMPILE_DEFINITIONS
  "KOINE_HOST_COMPILER=\"${CMAKE_CXX_COMPILER}\";KOINE_DEVICE_HEADERS=\"${CMAKE_CURRENT_SOURCE_DIR}/device\"")

function(koine_add_stand_in backend source)
  if(TARGET koine_${backend}_headers)
    cmake_path(GET source STEM name)
    add_library(emulated_${name} MODULE ${source})
    target_link_libraries(emulated_${name} PRIVATE koine_emulator koine_${backend}_headers)
    # The two drivers must not share their state, as template instances would make them.
    target_link_options(emulated_${name} PRIVATE LINKER:--exclude-libs,ALL)
  endif()
endfunction()

koine_add_stand_in(cuda driver/cuda.cpp)
koine_add_stand_in(cuda compiler/nvrtc.cpp)
koine_add_stand_in(hip driver/hip.cpp)
koine_add_stand_in(hip compiler/hiprtc.cpp)
koine_add_stand_in(opencl driver/opencl.cpp)
