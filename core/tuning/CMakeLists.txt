add_library(koine_tuning OBJECT outputs.cpp search.cpp store.cpp variant.cpp)
target_link_libraries(koine_tuning PRIVATE koine_support)
set_target_properties(koine_tuning PROPERTIES UNITY_BUILD ON)
target_sources(koine_runtime PRIVATE $<TARGET_OBJECTS:koine_tuning>)
