add_executable(koine-c-api-tests c_api_test.cpp)
target_link_libraries(koine-c-api-tests PRIVATE koine_test_main)

foreach(backend IN LISTS KOINE_ENABLED_BACKENDS)
  set(run ${CMAKE_COMMAND} -E env KOINE_BACKEND=${backend} $<TARGET_FILE:koine-c-api-tests>)
  if(backend STREQUAL "opencl")
    koine_add_test(c_api.opencl ${run})
  else()
    koine_add_test(c_api.emulated_${backend}
      "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/with-emulated-gpus" ${run})
  endif()
endforeach()

koine_add_test(c_api.symbols "${CMAKE_CURRENT_SOURCE_DIR}/check-symbols" $<TARGET_FILE:koine>)
