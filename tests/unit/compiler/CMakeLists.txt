add_executable(koine-compiler-tests
  dialect_test.cpp limits_test.cpp passes_test.cpp source_text_test.cpp vendor_code_test.cpp
  cpp_test.cpp sub_group_size_test.cpp)
target_link_libraries(koine-compiler-tests PRIVATE koine_test_main)
koine_add_test(compiler $<TARGET_FILE:koine-compiler-tests>)

koine_add_clang_program(koine-builtin-tests affine_test.cpp builtins_test.cpp verifier_test.cpp)
target_compile_definitions(koine-builtin-tests PRIVATE KOINE_CLANG_HEADERS="${KOINE_CLANG_HEADERS}")
target_link_libraries(koine-builtin-tests PRIVATE koine_translator koine_test_main)
if(KOINE_SANITIZE)
  # They take the same passes again, which costs minutes under a sanitizer.
  set(left_out "-tce=the other targets*")
endif()
koine_add_test(builtins $<TARGET_FILE:koine-builtin-tests> ${left_out})
