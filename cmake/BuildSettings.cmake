# Language, warnings and output folders for every target of the project.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# -O3 lengthens the build and speeds up nothing that Koine does.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
# The headers take most of each file's time, in the compiler and in clang-tidy.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
set(KOINE_BATCH_SIZE 12 CACHE STRING
    "Files in a batch of the library and the compiler. 0, for all, takes the least processor time")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
# Installed programs find the library wherever the package is moved to.
file(RELATIVE_PATH koine_bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set(koine_origin "$ORIGIN")
if(APPLE)
  set(koine_origin "@loader_path")
elseif(WIN32)
  set(koine_bin_to_lib .) # DLLs lie beside programs.
endif()
set(koine_program_rpath "${koine_origin}/${koine_bin_to_lib}")

find_program(KOINE_CCACHE ccache)
if(KOINE_CCACHE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${KOINE_CCACHE}")
endif()

if(WIN32)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00 _CRT_SECURE_NO_WARNINGS)
endif()
if(MSVC)
  # C4251 and C4275 are about the standard library's types in an exported class, and C5030 about
  # other compilers' attributes.
  add_compile_options(/W3 /wd4251 /wd4275 /wd5030 /bigobj /permissive- /utf-8 /Zc:__cplusplus
    $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)
  # Without this, a mutex crashes in a process that has loaded an msvcp140.dll older than 14.40.
  add_compile_definitions(_DISABLE_CONSTEXPR_MUTEX_CONSTRUCTOR)
  set(koine_unoptimized "")
  set(koine_small_code "")
else()
  # Designated initialisers that leave members at their defaults are meant.
  add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
  set(koine_unoptimized -O0)
  set(koine_small_code -Os)
endif()
if(MINGW)
  add_compile_options(-Wa,-mbig-obj)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 and 13 raise these inside std::string and std::variant (GCC bugs 105329 and 80635).
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
  # In a unity build GCC takes every source file for a header.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()
if(KOINE_WERROR)
  add_compile_options($<IF:$<BOOL:${MSVC}>,/WX,-Werror>)
endif()

if(KOINE_SANITIZE)
  add_compile_options(-fsanitize=${KOINE_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${KOINE_SANITIZE})
endif()
