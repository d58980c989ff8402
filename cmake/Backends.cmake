# Chooses the back ends. Sets KOINE_ENABLED_BACKENDS, and for each of them defines the interface
# target koine_NAME_headers. Only the vendors' headers are needed: their libraries are opened at
# run time.

set(KOINE_BACKENDS "" CACHE STRING
    "Back ends to build, out of opencl;cuda;hip. Empty: all whose headers are found")

set(koine_known_backends cuda hip opencl)
if(APPLE)
  set(koine_known_backends opencl)
endif()

set(koine_cuda_header cuda.h)
set(koine_cuda_hints ${CUDAToolkit_ROOT} $ENV{CUDA_HOME} $ENV{CUDA_PATH} /usr/local/cuda /opt/cuda)
if(KOINE_PYTHON)
  # NVIDIA's wheel of the headers, which pyproject.toml asks for.
  execute_process(COMMAND "${Python_EXECUTABLE}" -c "import sys; print(*sys.path, sep=';', end='')"
                  OUTPUT_VARIABLE koine_python_folders)
  list(TRANSFORM koine_python_folders APPEND /nvidia/cu13)
  list(APPEND koine_cuda_hints ${koine_python_folders})
endif()
set(koine_cuda_cure "install the CUDA Toolkit, or set CUDA_HOME")

set(koine_hip_header hip/hip_runtime_api.h)
set(koine_hip_hints $ENV{HIP_PATH} $ENV{ROCM_PATH} /opt/rocm)
set(koine_hip_definitions __HIP_PLATFORM_AMD__)
set(koine_hip_cure "install libamdhip64-dev or ROCm, or set ROCM_PATH")

set(koine_opencl_header CL/cl.h)
set(koine_opencl_definitions CL_TARGET_OPENCL_VERSION=300 CL_USE_DEPRECATED_OPENCL_1_2_APIS)
set(koine_opencl_cure "install opencl-c-headers")

string(TOLOWER "${KOINE_BACKENDS}" koine_wanted_backends)
string(REGEX MATCHALL "[^;, ]+" koine_wanted_backends "${koine_wanted_backends}")
foreach(backend IN LISTS koine_wanted_backends)
  if(NOT backend IN_LIST koine_known_backends)
    message(FATAL_ERROR "KOINE_BACKENDS names '${backend}'; there are: ${koine_known_backends}")
  endif()
endforeach()

set(KOINE_ENABLED_BACKENDS "")
foreach(backend IN LISTS koine_known_backends)
  if(koine_wanted_backends AND NOT backend IN_LIST koine_wanted_backends)
    message(STATUS "Koine: ${backend} is left out by KOINE_BACKENDS")
    continue()
  endif()
  string(TOUPPER "KOINE_${backend}_INCLUDE" folder)
  find_path(${folder} ${koine_${backend}_header} HINTS ${koine_${backend}_hints}
            PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)
  if(NOT ${folder})
    set(why "${koine_${backend}_header} was not found (${koine_${backend}_cure})")
    if(koine_wanted_backends)
      message(FATAL_ERROR "KOINE_BACKENDS asks for ${backend}, but ${why}")
    endif()
    message(STATUS "Koine: ${backend} is left out: ${why}")
    continue()
  endif()
  add_library(koine_${backend}_headers INTERFACE)
  target_include_directories(koine_${backend}_headers SYSTEM INTERFACE "${${folder}}")
  target_compile_definitions(koine_${backend}_headers INTERFACE ${koine_${backend}_definitions})
  list(APPEND KOINE_ENABLED_BACKENDS ${backend})
endforeach()

if(NOT KOINE_ENABLED_BACKENDS)
  message(FATAL_ERROR "No back end can be built: ${koine_opencl_cure}")
endif()
message(STATUS "Koine: back ends: ${KOINE_ENABLED_BACKENDS}")
