add_library(koine_rtc STATIC runtime_compiler.cpp)
target_link_libraries(koine_rtc PUBLIC koine_support)
