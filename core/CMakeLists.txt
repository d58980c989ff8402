add_subdirectory(support)
add_subdirectory(module)
add_subdirectory(builtins)
add_subdirectory(rtc)
