# Finds what the build needs, and names all that is missing in one message.

set(koine_missing "")
set(koine_missing_packages "")

# koine_need(VARIABLE WHAT PACKAGE...): notes WHAT as missing unless VARIABLE is true.
macro(koine_need variable what)
  if(NOT ${variable})
    list(APPEND koine_missing "${what}")
    list(APPEND koine_missing_packages ${ARGN})
  endif()
endmacro()

macro(koine_need_header variable header package)
  find_path(${variable} ${header})
  koine_need(${variable} ${header} ${package})
endmacro()

macro(koine_need_package name package)
  find_package(${name} QUIET GLOBAL)
  koine_need(${name}_FOUND ${name} ${package})
endmacro()

# Only headers are used, so a cross build needs no package of the other architecture.
koine_need_header(KOINE_FMT_INCLUDE fmt/core.h libfmt-dev)
koine_need_header(KOINE_XXHASH_INCLUDE xxhash.h libxxhash-dev)
koine_need_header(KOINE_PROTOZERO_INCLUDE protozero/pbf_reader.hpp libprotozero-dev)
koine_need_package(nlohmann_json nlohmann-json3-dev)

if(KOINE_COMMAND)
  koine_need_package(CLI11 libcli11-dev)
  # Static where there is a choice, so that the command starts on machines without it.
  find_library(PNG_LIBRARY NAMES libpng16.a png16 png)
  koine_need_package(PNG libpng-dev)
endif()

if(KOINE_COMPILER)
  if(NOT WIN32)
    koine_need_package(ZLIB zlib1g-dev)
    # A wheel may need no libraries but those that every Linux has.
    find_library(KOINE_ZSTD NAMES libzstd.a zstd)
    koine_need(KOINE_ZSTD Zstandard libzstd-dev)
  endif()

  set(KOINE_CLANG "" CACHE STRING "Clang's major version, 19 or 22. Empty: the first that is found")
  set(koine_clangs 19 22)
  if(KOINE_CLANG IN_LIST koine_clangs)
    set(koine_clangs ${KOINE_CLANG})
  elseif(KOINE_CLANG)
    message(FATAL_ERROR "KOINE_CLANG is ${KOINE_CLANG}, but Koine builds with Clang 19 or 22")
  endif()
  list(TRANSFORM koine_clangs PREPEND llvm-config- OUTPUT_VARIABLE koine_llvm_configs)
  # Setting KOINE_LLVM_CONFIG names the program outright.
  find_program(KOINE_LLVM_CONFIG NAMES ${koine_llvm_configs} llvm-config NO_CACHE)
  execute_process(COMMAND "${KOINE_LLVM_CONFIG}" --version --includedir
                  OUTPUT_VARIABLE koine_llvm OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  string(REGEX MATCH "^([0-9]+)[^\n]*\n(.*)" koine_llvm "${koine_llvm}")
  set(koine_has_clang OFF)
  if(CMAKE_MATCH_1 IN_LIST koine_clangs AND EXISTS "${CMAKE_MATCH_2}/clang/AST/Decl.h")
    set(koine_has_clang ON)
  endif()
  list(GET koine_clangs 0 koine_clang)
  list(JOIN koine_clangs " or " koine_clangs)
  koine_need(koine_has_clang "the libraries of Clang ${koine_clangs} (or -DKOINE_COMPILER=OFF)"
    libclang-${koine_clang}-dev libclang-common-${koine_clang}-dev llvm-${koine_clang}-dev)
endif()

if(KOINE_PYTHON)
  koine_need_header(KOINE_OPENCL_INCLUDE CL/cl_icd.h opencl-c-headers)
  find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module
               OPTIONAL_COMPONENTS Development.SABIModule)
  koine_need(Python_FOUND Python.h python3-dev)
endif()

if(koine_missing)
  list(JOIN koine_missing ", " koine_missing)
  list(JOIN koine_missing_packages " " koine_missing_packages)
  if(WIN32)
    message(FATAL_ERROR "Koine's build needs ${koine_missing}. docs/windows.md says how to get them.")
  endif()
  message(FATAL_ERROR "Koine's build needs ${koine_missing}. On Debian and Ubuntu, run:\n"
    "  apt-get install ${koine_missing_packages}")
endif()
