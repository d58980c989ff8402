add_executable(koine-runtime-tests batches_test.cpp plan_test.cpp storage_test.cpp values_test.cpp
  data_files_test.cpp difference_test.cpp kbin_bytes_test.cpp kbin_test.cpp shared_heap_test.cpp
  rewrites_test.cpp tournament_test.cpp)
find_package(ZLIB REQUIRED)
target_link_libraries(koine-runtime-tests PRIVATE koine_runtime koine_cli koine_test_main ZLIB::ZLIB)
target_compile_definitions(koine-runtime-tests PRIVATE
  KOINE_KEPT_FILES="${PROJECT_SOURCE_DIR}/tests/deployment/kept")
if(NOT WIN32)
  target_sources(koine-runtime-tests PRIVATE posix_storage_test.cpp)
  target_link_options(koine-runtime-tests PRIVATE LINKER:--wrap=write)
endif()
koine_add_test(unit.runtime koine-runtime-tests)
