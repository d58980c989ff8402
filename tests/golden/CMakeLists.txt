add_executable(koine-golden-tests golden_test.cpp)
target_compile_definitions(koine-golden-tests PRIVATE KOINE_GOLDEN_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(koine-golden-tests PRIVATE koine_test_main)
koine_add_test(golden $<TARGET_FILE:koine-golden-tests>)
