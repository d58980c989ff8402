# koine_add_kernels(<target> <file.cl>... [TARGETS <profile>...] [KEEP_SOURCE] [NAMESPACE <name>]
#                   [DEFINES <NAME[=VALUE]>...] [INCLUDES <folder>...] [OPTIONS <word>...]
#                   [KERNELS <instance>...])
#
# Compiles each file when <target> is built, and again when it or an include changes, and embeds the
# result. `#include "file.cl.hpp"` then declares `file_cl::Kernels`. Without TARGETS it embeds the
# OpenCL profiles and the source, which other back ends build at run time. A file may be added again
# with another NAMESPACE, and its header then declares the kernels in each. KERNELS lists the
# instances of kernel templates to build, such as "axpy<double>".

set(KOINE_HOST_COMMAND "" CACHE FILEPATH
    "The koine command for koine_add_kernels, where this build's lacks a compiler or cannot run here")

function(koine_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg KEEP_SOURCE NAMESPACE "TARGETS;DEFINES;INCLUDES;OPTIONS;KERNELS")
  if(NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "koine_add_kernels(${target}) names no file")
  endif()

  if(KOINE_HOST_COMMAND)
    set(command "${KOINE_HOST_COMMAND}")
    set(tools "${KOINE_HOST_COMMAND}")
  elseif(TARGET koine::command AND TARGET koine::compiler)
    set(command "$<TARGET_FILE:koine::command>")
    set(tools koine::command koine::compiler)
  else()
    message(FATAL_ERROR "This Koine has no compiler, so koine_add_kernels needs another's command: "
                        "set KOINE_HOST_COMMAND")
  endif()

  if(NOT arg_TARGETS)
    set(arg_KEEP_SOURCE ON)
    get_target_property(backends koine::koine KOINE_BACKENDS)
    if("opencl" IN_LIST backends)
      set(arg_TARGETS opencl)
    endif()
  endif()
  set(words "")
  if(arg_KEEP_SOURCE)
    list(APPEND words --keep-source)
  endif()
  if(arg_NAMESPACE)
    list(APPEND words "--namespace=${arg_NAMESPACE}")
  endif()
  foreach(profile IN LISTS arg_TARGETS)
    list(APPEND words "--target=${profile}")
  endforeach()
  foreach(instance IN LISTS arg_KERNELS)
    list(APPEND words "--kernel=${instance}")
  endforeach()
  foreach(macro IN LISTS arg_DEFINES)
    list(APPEND words "-D${macro}")
  endforeach()
  foreach(folder IN LISTS arg_INCLUDES)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND words "-I${folder}")
  endforeach()
  if(arg_OPTIONS)
    list(TRANSFORM arg_OPTIONS REPLACE "([\"' \t])" "\\\\\\1")
    list(JOIN arg_OPTIONS " " options)
    list(APPEND words "--options=${options}")
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/koine_kernels/${target}")
  file(MAKE_DIRECTORY "${folder}")
  foreach(file IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER "${target}_${arg_NAMESPACE}_${name}" step)
    if(TARGET ${step}_kbin)
      message(FATAL_ERROR "koine_add_kernels(${target}) has two files named like ${name}, whose "
                          "namespaces would be the same: give each call its own NAMESPACE")
    endif()
    set(stem "${folder}/${step}")
    set(header "${stem}.hpp")
    # The header that programs include only gathers those of the steps for files of this name.
    string(MD5 key "${name}")
    get_target_property(includes ${target} KOINE_INCLUDES_${key})
    if(NOT includes)
      set(includes "#pragma once\n")
      file(GENERATE OUTPUT "${folder}/${name}.hpp"
        CONTENT "$<TARGET_PROPERTY:${target},KOINE_INCLUDES_${key}>")
    endif()
    set_property(TARGET ${target} PROPERTY KOINE_INCLUDES_${key} "${includes}#include \"${step}.hpp\"\n")
    add_custom_command(OUTPUT "${stem}.kbin" "${stem}.cpp" "${header}"
      COMMAND "${command}" compile ${words} "--output=${stem}.kbin" "--header=${header}"
              "--embed=${stem}.cpp" "--depfile=${stem}.d" "${file}"
      DEPENDS "${file}" ${tools}
      DEPFILE "${stem}.d"
      COMMENT "Compiling the kernels of ${step}" VERBATIM)
    # A step of its own, so that the target may be of another directory.
    add_custom_target(${step}_kbin DEPENDS "${stem}.kbin")
    add_dependencies(${target} ${step}_kbin)
    target_sources(${target} PRIVATE "${stem}.cpp")
    set_source_files_properties("${stem}.cpp" TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON)
  endforeach()
  target_include_directories(${target} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  # Unlike target_link_libraries, this suits a target whose links are given with keywords or without.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES koine::koine)
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES koine::koine)
endfunction()
