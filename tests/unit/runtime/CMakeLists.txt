add_executable(koine-runtime-tests plan_test.cpp storage_test.cpp values_test.cpp data_files_test.cpp)
target_link_libraries(koine-runtime-tests PRIVATE koine_runtime koine_cli koine_test_main)
koine_add_test(unit.runtime koine-runtime-tests)
