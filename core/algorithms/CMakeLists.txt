add_library(koine_algorithms OBJECT bundle.cpp copy_if.cpp identifiers.cpp inputs.cpp
  kernel_source.cpp precompiled_algorithms.cpp programs.cpp reduce_and_scan.cpp sort.cpp tiling.cpp
  untyped.cpp)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cl kernels/*.h)
koine_embed_texts(koine_algorithms algorithms/embedded.hpp koine::detail::algorithm_sources
  "${CMAKE_CURRENT_SOURCE_DIR}/kernels" ${kernels})
target_include_directories(koine_algorithms SYSTEM PRIVATE "${KOINE_PROTOZERO_INCLUDE}")
target_link_libraries(koine_algorithms PRIVATE koine_support)
set_target_properties(koine_algorithms PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
koine_export_from(koine_algorithms)
target_sources(koine_runtime PRIVATE $<TARGET_OBJECTS:koine_algorithms>)
