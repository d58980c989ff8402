find_package(Threads REQUIRED GLOBAL)

# What the library and the helper program both stand on. Internal headers are named from core/.
add_library(koine_support STATIC formatted.cpp hash.cpp kept_files.cpp opencl_drivers.cpp)
target_include_directories(koine_support PUBLIC .. ../include)
target_include_directories(koine_support SYSTEM
  PUBLIC "${KOINE_FMT_INCLUDE}"
  PRIVATE "${KOINE_XXHASH_INCLUDE}")
target_link_libraries(koine_support PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(koine_support PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
include(os/Sources.cmake)

# For the tuner and the command. It needs `koine::half`, which the helper program lacks.
add_library(koine_elements STATIC difference.cpp element_layout.cpp)
target_link_libraries(koine_elements PUBLIC koine_support)
set_target_properties(koine_elements PROPERTIES UNITY_BUILD ON)
