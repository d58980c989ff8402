# Intrinsics that several targets have in common.
set_property(GLOBAL APPEND PROPERTY KOINE_INTRINSICS
  "cpp=${CMAKE_CURRENT_SOURCE_DIR}/shared/cpp.cl"
  "known_images=${CMAKE_CURRENT_SOURCE_DIR}/shared/known_images.cl"
  "ptx=${CMAKE_CURRENT_SOURCE_DIR}/shared/ptx.cl"
  "warps=${CMAKE_CURRENT_SOURCE_DIR}/shared/warps.cl")
