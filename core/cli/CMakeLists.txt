# The command as a library, so that tests can run it in their own process.
add_library(koine_cli STATIC
  command.cpp devices.cpp run.cpp sources.cpp tune.cpp
  compile.cpp inspect.cpp doctor.cpp typed_header.cpp
  compare.cpp debug.cpp races.cpp
  exec.cpp)
target_link_libraries(koine_cli
  PUBLIC koine_elements koine koine_support PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json PNG::PNG)
target_compile_definitions(koine_cli PRIVATE
  KOINE_BIN_TO_LIB="${koine_bin_to_lib}" KOINE_BIN_TO_BUILT_LIB="$<IF:$<PLATFORM_ID:Windows>,.,../lib>")
# It is mostly its libraries' templates, and none of it is hot.
target_compile_options(koine_cli PRIVATE ${koine_unoptimized})

# The part that goes through every element of a buffer.
add_library(koine_cli_data OBJECT arguments.cpp elements.cpp images.cpp npy.cpp png.cpp)
target_link_libraries(koine_cli_data PRIVATE koine_support PNG::PNG)
target_sources(koine_cli PRIVATE $<TARGET_OBJECTS:koine_cli_data>)
set_target_properties(koine_cli koine_cli_data PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_executable(koine_command main.cpp)
target_link_libraries(koine_command PRIVATE koine_cli)
set_target_properties(koine_command PROPERTIES OUTPUT_NAME koine EXPORT_NAME command)
if(MSVC)
  # The linker would give koine.exe the same .pdb and .ilk files as koine.dll.
  set_target_properties(koine_command PROPERTIES PDB_NAME koine-command)
  target_link_options(koine_command PRIVATE /INCREMENTAL:NO)
endif()
add_executable(koine::command ALIAS koine_command)
