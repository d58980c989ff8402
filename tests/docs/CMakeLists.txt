# The manual's code and commands are run against this build.
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/koine.pc" "Name: koine
Description: The build folder
Version: ${PROJECT_VERSION}
Cflags: -I\"${PROJECT_SOURCE_DIR}/core/include\"
Libs: -L\"${CMAKE_LIBRARY_OUTPUT_DIRECTORY}\" -lkoine
")

foreach(page IN ITEMS README docs/api docs/debugging docs/from-cuda docs/from-opencl
                      docs/kernel-headers docs/troubleshooting docs/tutorial docs/vendor-code
                      docs/cpp-kernels docs/matrix-tiles)
  cmake_path(GET page FILENAME name)
  koine_add_test(docs.${name} "${CMAKE_CURRENT_SOURCE_DIR}/run-page"
    "${PROJECT_SOURCE_DIR}/${page}.md" "${PROJECT_BINARY_DIR}")
endforeach()
