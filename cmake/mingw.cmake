# For --toolchain: a cross build for Windows with Debian's g++-mingw-w64-x86-64-posix, whose programs
# run under Wine.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# GNU's archiver and linker take minutes over an object with many templates in it, and LLVM's a
# moment. This GCC ignores -fuse-ld.
find_path(KOINE_LLVM_TOOLS ld.lld PATHS /usr/lib/llvm-19/bin NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
if(KOINE_LLVM_TOOLS)
  set(CMAKE_AR "${KOINE_LLVM_TOOLS}/llvm-ar" CACHE FILEPATH "")
  set(CMAKE_RANLIB "${KOINE_LLVM_TOOLS}/llvm-ranlib" CACHE FILEPATH "")
  foreach(kind IN ITEMS EXE MODULE SHARED)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT
      "-B${KOINE_LLVM_TOOLS} \"-specs=${CMAKE_CURRENT_LIST_DIR}/lld.specs\" -fno-use-linker-plugin")
  endforeach()
  # CMake would use --push-state, which this linker lacks.
  set(CMAKE_CXX_LINK_LIBRARY_USING_WHOLE_ARCHIVE LINKER:--whole-archive <LINK_ITEM> LINKER:--no-whole-archive)
  set(CMAKE_CXX_LINK_LIBRARY_USING_WHOLE_ARCHIVE_SUPPORTED ON)
endif()

list(APPEND CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
include("${CMAKE_CURRENT_LIST_DIR}/FindOnlyInRoot.cmake")
