# koine_embed(TARGET FUNCTION FILE) adds `std::string_view koine::compiler::embedded::FUNCTION()`,
# which gives the bytes of FILE. The assembler reads them, which takes no time whatever their size.
# Visual Studio has no way to ask it, so on Windows they become a string.
function(koine_embed target function file)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded_${function}.cpp")
  set_source_files_properties("${source}" PROPERTIES
    OBJECT_DEPENDS "${file}" SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE "${source}")
  if(WIN32)
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedAsString.cmake")
    add_custom_command(OUTPUT "${source}" DEPENDS "${file}" "${script}" VERBATIM
      COMMAND "${CMAKE_COMMAND}" "-Dfunction=${function}" "-Dfile=${file}" "-Dsource=${source}" -P "${script}")
    return()
  endif()
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include "compiler/embedded.hpp"

asm(R"(.pushsection .rodata
koine_@function@_begin: .incbin "@file@"
koine_@function@_end: .byte 0
.popsection)");
extern "C" const char koine_@function@_begin[], koine_@function@_end[];

std::string_view koine::compiler::embedded::@function@() {
  return {koine_@function@_begin, koine_@function@_end};
}
]])
endfunction()

# koine_embed_texts(TARGET HEADER FUNCTION FOLDER FILE...) defines what HEADER declares as
# `const std::map<std::string, std::string_view>& FUNCTION()`: the files' texts, by their paths from
# FOLDER.
function(koine_embed_texts target header function folder)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(entries "")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" text)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY "${folder}")
    # Visual Studio takes a long literal only in pieces of less than 16 KB. They end at lines' ends,
    # so that no character is divided.
    string(APPEND entries "      {\"${file}\",")
    string(LENGTH "${text}" length)
    while(length GREATER 16000)
      string(SUBSTRING "${text}" 0 16000 piece)
      string(FIND "${piece}" "\n" end REVERSE)
      if(end LESS_EQUAL 0)
        set(end 16000)
      endif()
      string(SUBSTRING "${text}" 0 ${end} piece)
      string(SUBSTRING "${text}" ${end} -1 text)
      math(EXPR length "${length} - ${end}")
      string(APPEND entries " R\"embedded(${piece})embedded\"")
    endwhile()
    string(APPEND entries " R\"embedded(${text})embedded\"},\n")
  endforeach()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded_texts.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include "@header@"

const std::map<std::string, std::string_view>& @function@() {
  // Never destroyed, so that it may be used while statics are.
  static const auto& files = *new std::map<std::string, std::string_view>{
@entries@  };
  return files;
}
]])
  set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE "${source}")
endfunction()
