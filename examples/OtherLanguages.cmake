# The C API, from C99 and from Fortran.

add_executable(example_saxpy_c saxpy.c)
target_link_libraries(example_saxpy_c PRIVATE koine::koine)
set_target_properties(example_saxpy_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
  OUTPUT_NAME saxpy_c RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# A command of its own, since the project's options are all for C and C++.
find_program(KOINE_GFORTRAN gfortran)
if(KOINE_GFORTRAN)
  set(fortran_example "${CMAKE_CURRENT_BINARY_DIR}/saxpy_fortran")
  add_custom_command(OUTPUT "${fortran_example}"
    COMMAND "${KOINE_GFORTRAN}" -std=f2008 -Wall "${CMAKE_CURRENT_SOURCE_DIR}/saxpy.f90"
      $<TARGET_FILE:koine> "-Wl,-rpath,$<TARGET_FILE_DIR:koine>" -o "${fortran_example}"
    DEPENDS saxpy.f90 koine VERBATIM)
  add_custom_target(example_saxpy_fortran ALL DEPENDS "${fortran_example}")
endif()

if(KOINE_TESTS AND TARGET koine_opencl_headers)
  set(on_opencl ${CMAKE_COMMAND} -E env KOINE_BACKEND=opencl)
  koine_add_test(example.saxpy_c ${on_opencl} $<TARGET_FILE:example_saxpy_c>)
  if(KOINE_GFORTRAN)
    koine_add_test(example.saxpy_fortran ${on_opencl} "${fortran_example}")
  else()
    koine_skip_test(example.saxpy_fortran "gfortran is not installed.")
  endif()
endif()
