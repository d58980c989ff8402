set(KOINE_BACKEND_DECLARATIONS "")
set(KOINE_BACKEND_ADDRESSES "")
foreach(backend IN LISTS KOINE_ENABLED_BACKENDS)
  string(APPEND KOINE_BACKEND_DECLARATIONS "extern const Backend ${backend}_backend;\n")
  string(APPEND KOINE_BACKEND_ADDRESSES "&${backend}_backend, ")
endforeach()
configure_file(backend/built_in.cpp.in built_in.cpp @ONLY)

# The library with its insides showing, for unit tests. Each back end adds its objects to it.
add_library(koine_runtime STATIC
  base/error.cpp base/half.cpp base/inheritance.cpp base/range.cpp base/shutdown.cpp base/trace.cpp
  base/bfloat16.cpp base/checks.cpp base/race_report.cpp base/trace_report.cpp
  backend/advice.cpp backend/driver_error.cpp backend/features.cpp
  timeline/deferred_failures.cpp timeline/device_clock.cpp timeline/retirement.cpp
  timeline/timeline.cpp timeline/track.cpp
  memory/allocation.cpp memory/copy_plan.cpp memory/device_state.cpp memory/host_block.cpp
  memory/image_format.cpp memory/image_state.cpp memory/pool.cpp memory/shared_heap.cpp
  memory/stager.cpp
  program/batches.cpp program/binary.cpp program/build.cpp program/cache.cpp program/code_table.cpp
  program/compiler_helper.cpp program/demands.cpp program/options.cpp program/origin.cpp
  program/parse_options.cpp program/precompiled.cpp program/program_state.cpp program/request.cpp
  command/binding.cpp command/command.cpp command/copy.cpp command/failure_text.cpp
  command/launch.cpp command/plan.cpp command/print_format.cpp command/reporter.cpp
  command/stored_launch.cpp command/struct_members.cpp
  optimizer/facts.cpp optimizer/kernel_optimizer.cpp optimizer/rewrite_set.cpp
  optimizer/situation.cpp optimizer/tournament.cpp
  queue/capture.cpp queue/event_state.cpp queue/graph_replay.cpp queue/graph_state.cpp
  queue/pacer.cpp queue/pipe_turn.cpp queue/queue_lifetime.cpp queue/queue_state.cpp
  queue/relay.cpp queue/request_tree.cpp queue/runner.cpp queue/watcher.cpp
  api/argument.cpp api/binary.cpp api/buffer.cpp api/cache.cpp api/device.cpp api/event.cpp
  api/graph.cpp api/host_memory.cpp api/image.cpp api/image_transfers.cpp api/interop.cpp
  api/local_rank.cpp api/native.cpp api/pipe.cpp api/program.cpp api/queue.cpp api/trace.cpp
  api/transfers.cpp)
target_link_libraries(koine_runtime PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(base/trace_report.cpp PROPERTIES COMPILE_OPTIONS "${koine_small_code}")
target_link_libraries(koine_runtime PUBLIC koine_module koine_support)
# The standard headers take most of each file's time, and a launch is inlined across files.
set_target_properties(koine_runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${KOINE_BATCH_SIZE})
# Apart, so that builds with other back ends share every batch through ccache.
target_sources(koine_runtime PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp")
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/built_in.cpp" PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)

# Makes a back end's run-time half part of the library, and adds its other half.
function(koine_add_backend name)
  add_library(koine_${name}_runtime OBJECT ${ARGN})
  target_link_libraries(koine_${name}_runtime PRIVATE koine_support koine_${name}_headers)
  set_target_properties(koine_${name}_runtime PROPERTIES UNITY_BUILD ON)
  koine_export_from(koine_${name}_runtime)
  target_sources(koine_runtime PRIVATE $<TARGET_OBJECTS:koine_${name}_runtime>)
  if(KOINE_COMPILER)
    add_subdirectory(compiler)
  endif()
endfunction()

add_library(koine SHARED api/version.cpp)
add_library(koine::koine ALIAS koine)
target_include_directories(koine PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>")
target_compile_features(koine PUBLIC cxx_std_20)
target_compile_definitions(koine PRIVATE KOINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(koine PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,koine_runtime>")
koine_seal_library(koine)
koine_export_from(koine koine_runtime)
set_target_properties(koine PROPERTIES
  KOINE_BACKENDS "${KOINE_ENABLED_BACKENDS}" EXPORT_PROPERTIES KOINE_BACKENDS
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
