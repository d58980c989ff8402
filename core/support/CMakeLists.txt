find_package(fmt REQUIRED)

# What the library and the helper program both stand on. Internal headers are named from core/.
add_library(koine_support STATIC formatted.cpp)
target_include_directories(koine_support PUBLIC .. ../include)
target_include_directories(koine_support SYSTEM PUBLIC
  $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
