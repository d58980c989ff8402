# Intrinsics that several targets have in common.
set_property(GLOBAL APPEND PROPERTY KOINE_INTRINSICS
  "cpp=${CMAKE_CURRENT_SOURCE_DIR}/shared/cpp.cl"
  "ptx=${CMAKE_CURRENT_SOURCE_DIR}/shared/ptx.cl"
  "warps=${CMAKE_CURRENT_SOURCE_DIR}/shared/warps.cl")
