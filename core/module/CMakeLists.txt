add_library(koine_module STATIC
  codec.cpp kbin.cpp kbin_check.cpp version1_body.cpp version1_object.cpp)
target_include_directories(koine_module SYSTEM PRIVATE "${KOINE_PROTOZERO_INCLUDE}")
target_link_libraries(koine_module PUBLIC koine_support)
# Most of it is a small function for each stored member.
target_compile_options(koine_module PRIVATE $<$<CONFIG:Release>:${koine_small_code}>)
set_target_properties(koine_module PROPERTIES UNITY_BUILD ON)
