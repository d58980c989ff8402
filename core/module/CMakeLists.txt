add_library(koine_module STATIC codec.cpp)
target_link_libraries(koine_module PUBLIC koine_support)
