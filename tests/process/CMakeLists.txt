add_executable(koine-process-tests process_test.cpp)
target_link_libraries(koine-process-tests PRIVATE koine_test_main)

foreach(backend IN LISTS KOINE_ENABLED_BACKENDS)
  set(run ${CMAKE_COMMAND} -E env KOINE_BACKEND=${backend} $<TARGET_FILE:koine-process-tests>)
  if(backend STREQUAL "opencl")
    koine_add_test(process.opencl ${run} -ts=real)
  else()
    koine_add_test(process.emulated_${backend}
      "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-emulated-gpus" ${run} -ts=emulated)
  endif()
endforeach()
