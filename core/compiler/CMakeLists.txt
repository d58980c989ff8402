# The helper program koine-compiler. It is added after the back ends, whose targets and intrinsics
# it gathers.
include(CheckLinkerFlag)
include(CheckPIESupported)
include(Embed)

# These are unity builds, in which GCC takes every source file for a header.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)

add_library(koine_ir STATIC
  ir/build.cpp ir/move_pointers.cpp ir/program.cpp ir/query.cpp ir/type.cpp ir/verify.cpp ir/walk.cpp
  library/archive.cpp library/tree_codec.cpp)
target_link_libraries(koine_ir PUBLIC koine_support)

add_subdirectory(frontend)

# Relocating Clang's tables would take longer than translating a kernel.
check_pie_supported()
if(NOT WIN32)
  check_linker_flag(CXX -fuse-ld=gold KOINE_HAS_GOLD)
endif()
function(koine_add_clang_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE koine_frontend)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  if(NOT MSVC)
    target_link_options(${name} PRIVATE LINKER:--gc-sections $<$<BOOL:${KOINE_HAS_GOLD}>:-fuse-ld=gold>)
  endif()
endfunction()

koine_add_clang_program(koine-pack-library library/pack_main.cpp)
set_target_properties(koine-pack-library PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

set(builtins "${PROJECT_SOURCE_DIR}/core/builtins")
file(GLOB layered_files CONFIGURE_DEPENDS "${builtins}/*.cl")
file(GLOB_RECURSE library_inputs CONFIGURE_DEPENDS "${builtins}/*.cl" "${builtins}/*.h")
foreach(layout IN ITEMS enqueue image layout pipe report staging)
  list(APPEND library_inputs "${PROJECT_SOURCE_DIR}/core/module/${layout}.hpp")
endforeach()
list(TRANSFORM layered_files PREPEND "common=")
get_property(intrinsics GLOBAL PROPERTY KOINE_INTRINSICS)
list(APPEND layered_files ${intrinsics})
list(TRANSFORM intrinsics REPLACE "^[a-z0-9_]+=" "")
set(archive "${CMAKE_CURRENT_BINARY_DIR}/builtins.archive")
add_custom_command(OUTPUT "${archive}"
  COMMAND koine-pack-library "${archive}" "-I${builtins}" "-I${PROJECT_SOURCE_DIR}/core"
    "-I${KOINE_CLANG_HEADERS}" ${layered_files}
  DEPENDS koine-pack-library ${library_inputs} ${intrinsics}
  COMMENT "Packing the built-in library" VERBATIM)

foreach(backend IN LISTS KOINE_ENABLED_BACKENDS)
  string(APPEND KOINE_TARGET_INCLUDES "#include \"backend_${backend}/compiler/target.hpp\"\n")
  string(APPEND KOINE_TARGET_ROWS "\n      {\"${backend}\", backend_${backend}::describe_target},")
  list(APPEND target_libraries koine_target_${backend})
endforeach()
list(JOIN KOINE_ENABLED_BACKENDS ", " KOINE_TARGET_NAMES)
configure_file(targets.cpp.in targets.cpp @ONLY)

file(GLOB translator_sources CONFIGURE_DEPENDS
  analysis/*.cpp check/*.cpp emit/*.cpp lower/*.cpp optimize/*.cpp)
add_library(koine_translator STATIC ${translator_sources}
  describe_kernel.cpp pass_watcher.cpp translate.cpp library/library.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/targets.cpp")
target_include_directories(koine_translator PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(koine_translator PUBLIC koine_frontend PRIVATE ${target_libraries})
koine_embed(koine_translator builtin_library "${archive}")
# Each small file would instantiate the tree's copying and visiting all over again.
set_target_properties(koine_ir koine_translator PROPERTIES UNITY_BUILD_BATCH_SIZE ${KOINE_BATCH_SIZE})

koine_add_clang_program(koine-compiler main.cpp)
target_link_libraries(koine-compiler PRIVATE koine_translator koine_module koine_worker)
