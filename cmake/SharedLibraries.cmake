# koine_seal_library(TARGET): it exports only its interface, which exports.map in the present folder
# lists for ELF. And it is never unloaded, since its threads and exit handlers would be left behind.
function(koine_seal_library target)
  if(WIN32)
    set(pin "${PROJECT_SOURCE_DIR}/core/support/os/windows/stay_loaded.cpp")
    target_sources(${target} PRIVATE "${pin}")
    set_source_files_properties("${pin}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    # The same names from every compiler.
    set_target_properties(${target} PROPERTIES PREFIX "")
  elseif(NOT APPLE) # There a library with thread-local objects stays loaded by itself.
    set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
    target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}" "LINKER:-z,nodelete")
    set_target_properties(${target} PROPERTIES LINK_DEPENDS "${exports}")
  endif()
endfunction()

# koine_export_from(TARGET...): their objects go into libkoine, and define what KOINE_API marks.
function(koine_export_from)
  if(WIN32)
    set_property(TARGET ${ARGN} APPEND PROPERTY COMPILE_DEFINITIONS KOINE_BUILDING_LIBRARY)
  endif()
endfunction()
