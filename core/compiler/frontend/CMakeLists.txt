# Clang's own CMake package wants every tool of its distribution installed, so the few archives that
# a parser needs are found by name.

function(llvm_config variable)
  execute_process(COMMAND "${KOINE_LLVM_CONFIG}" ${ARGN} OUTPUT_VARIABLE output
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "/" output "${output}")
  set(${variable} "${output}" PARENT_SCOPE)
endfunction()
llvm_config(llvm_version --version)
llvm_config(llvm_include --includedir)
llvm_config(llvm_lib --libdir)
llvm_config(llvm_archives --link-static --libfiles frontendopenmp option profiledata windowsdriver)
separate_arguments(llvm_archives UNIX_COMMAND "${llvm_archives}")
string(REGEX MATCH "^[0-9]+" llvm_major "${llvm_version}")
set(KOINE_CLANG_HEADERS "${llvm_lib}/clang/${llvm_major}/include" CACHE INTERNAL "")

set(clang_archives Frontend Driver Parse Serialization Sema APINotes Analysis Edit ASTMatchers AST
                   Lex Basic Support)
if(llvm_major EQUAL 22)
  list(INSERT clang_archives 2 Options)
  list(INSERT clang_archives 6 AnalysisLifetimeSafety)
endif()
list(TRANSFORM clang_archives REPLACE ".+"
  "${llvm_lib}/${CMAKE_STATIC_LIBRARY_PREFIX}clang\\0${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(llvm_system_libraries ZLIB::ZLIB "${KOINE_ZSTD}")
if(WIN32)
  # What LLVM needs there depends on how it was built.
  llvm_config(llvm_system_libraries --link-static --system-libs)
  separate_arguments(llvm_system_libraries UNIX_COMMAND "${llvm_system_libraries}")
  list(APPEND llvm_system_libraries version)
endif()

add_library(koine_frontend STATIC
  advising_printer.cpp alternatives.cpp builtin_keeper.cpp clang_builtins.cpp cpp_names.cpp
  dialect.cpp dialect_target.cpp expansion_guard.cpp free_names.cpp frontend.cpp
  import_attributes.cpp import_blocks.cpp import_constants.cpp import_cpp_calls.cpp
  import_cpp_expressions.cpp import_cpp_statements.cpp import_declarations.cpp
  import_expressions.cpp import_extensions.cpp import_initializers.cpp import_kernels.cpp
  import_objects.cpp import_opaque.cpp import_statements.cpp import_types.cpp
  import_vendor_code.cpp kernel_templates.cpp linkage.cpp missed_specializations.cpp
  record_parts.cpp recording_files.cpp translation_unit.cpp)
target_include_directories(koine_frontend SYSTEM PRIVATE "${llvm_include}")
target_link_libraries(koine_frontend
  PUBLIC koine_ir
  PRIVATE ${clang_archives} ${llvm_archives} ${llvm_system_libraries})
# Clang's headers take longer to read than all these files take to compile.
set_target_properties(koine_frontend PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# GCC finds a null `this` in Clang's LazyOffsetPtr, on a path that is never taken. And under ASan,
# LLVM's inline allocator would poison memory that the archives, built without it, then use.
if(NOT MSVC)
  target_compile_options(koine_frontend PRIVATE -Wno-nonnull -U__SANITIZE_ADDRESS__)
endif()
if(NOT MSVC AND NOT APPLE)
  string(CONCAT conditional_check _ZN5clang4Sema27CXXCheckConditionalOperandsERNS_12ActionResultIPN
    S_4ExprELb1EEES5_S5_RNS_13ExprValueKindERNS_14ExprObjectKindENS_14SourceLocationE)
  target_sources(koine_frontend PRIVATE conditional_objects.cpp)
  target_compile_definitions(koine_frontend PRIVATE KOINE_CONDITIONAL_CHECK="${conditional_check}")
  target_link_options(koine_frontend INTERFACE
    "LINKER:--wrap=${conditional_check},--undefined=__wrap_${conditional_check}")
endif()
# Else Clang's headers would take its functions for those of a DLL.
target_compile_definitions(koine_frontend PRIVATE $<$<PLATFORM_ID:Windows>:CLANG_BUILD_STATIC>)
koine_embed(koine_frontend opencl_c_base_h "${KOINE_CLANG_HEADERS}/opencl-c-base.h")
set(kernel_headers "${PROJECT_SOURCE_DIR}/core/kernel_headers")
file(GLOB_RECURSE kernel_header_files CONFIGURE_DEPENDS "${kernel_headers}/*")
koine_embed_texts(koine_frontend compiler/embedded.hpp koine::compiler::embedded::kernel_headers
  "${kernel_headers}" ${kernel_header_files})
