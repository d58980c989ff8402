# For --toolchain: a cross build for macOS with the `zig` that the variable KOINE_ZIG names, and
# Debian's llvm-19.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_SYSTEM_VERSION 22.4.0) # macOS 13.3
set(CMAKE_C_COMPILER "$ENV{KOINE_ZIG}" cc -target aarch64-macos.13.3)
set(CMAKE_CXX_COMPILER "$ENV{KOINE_ZIG}" c++ -target aarch64-macos.13.3)
# Zig would turn UBSan on wherever it does not optimise.
set(CMAKE_CXX_FLAGS_INIT -fno-sanitize=undefined)
# It does not take this option in the two words that CMake would give.
set(CMAKE_CXX_LINK_LIBRARY_USING_WHOLE_ARCHIVE "-Wl,-force_load,<LIB_ITEM>")
set(CMAKE_CXX_LINK_LIBRARY_USING_WHOLE_ARCHIVE_SUPPORTED ON)
set(CMAKE_AR llvm-ar-19 CACHE STRING "")
set(CMAKE_RANLIB llvm-ranlib-19 CACHE STRING "")
set(CMAKE_INSTALL_NAME_TOOL llvm-install-name-tool-19 CACHE STRING "")
include("${CMAKE_CURRENT_LIST_DIR}/FindOnlyInRoot.cmake")
