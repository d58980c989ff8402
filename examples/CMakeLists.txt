# As users may build: the API must let members be left out without a warning.
add_compile_options(-Wmissing-field-initializers)

add_library(koine_example_main STATIC example.cpp)
target_compile_definitions(koine_example_main PUBLIC
  KOINE_EXAMPLES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(koine_example_main PUBLIC koine::koine)

foreach(name IN ITEMS blur_resize concurrent_jobs generic_pointers histogram mandelbrot
                      matrix_product particles primes_pipe scan shared_tree solver square sub_group_sum
                      tickets attention block_product tile_product)
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE koine_example_main)
  target_compile_options(example_${name} PRIVATE -O0)
  set_target_properties(example_${name} PROPERTIES
    OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  if(KOINE_TESTS AND TARGET koine_opencl_headers)
    koine_add_test(example.${name} example_${name} --backend opencl)
  endif()
endforeach()

# These two borrow the command's PNG code.
target_link_libraries(example_blur_resize PRIVATE koine_cli)
target_link_libraries(example_mandelbrot PRIVATE koine_cli)

include(WithLibraries.cmake)
include(OtherLanguages.cmake)

if(TARGET koine_opencl_client)
  add_executable(example_opencl_2 opencl_2.c)
  target_link_libraries(example_opencl_2 PRIVATE koine_opencl_client)
  set_target_properties(example_opencl_2 PROPERTIES
    OUTPUT_NAME opencl_2 RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  if(KOINE_TESTS)
    koine_add_test(example.opencl_2
      koine_command exec --backend opencl -- $<TARGET_FILE:example_opencl_2>)
  endif()
endif()
