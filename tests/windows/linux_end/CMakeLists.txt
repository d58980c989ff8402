# Built for Linux, for scripts/test-windows.
add_executable(koine-linux-end main.cpp)
target_link_libraries(koine-linux-end PRIVATE koine_support)
target_compile_definitions(koine-linux-end PRIVATE KOINE_HELPER="$<TARGET_FILE:koine-compiler>")
add_dependencies(koine-linux-end koine-compiler)
