# Every call of the operating system is in this folder. Its headers are the same for all systems, and
# the subfolders define what they declare.

if(WIN32)
  set(system windows)
  set(sources child devices exec exit files fork helper machine paths plain_numbers private_folder
    process scratch_file shared_library thread variables vendors win32)
  list(TRANSFORM sources PREPEND windows/)
  target_link_libraries(koine_support PRIVATE advapi32 setupapi shell32)
  # Apart, so that only programs load shell32.dll.
  list(APPEND sources windows/program)
  set_source_files_properties(os/windows/program.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
else()
  set(sources child exec exit files fork helper paths plain_numbers process program shared_library
    thread variables)
  list(TRANSFORM sources PREPEND posix/)
  if(APPLE)
    set(system macos)
  else()
    set(system linux)
    list(APPEND sources linux/toolkits)
  endif()
  list(APPEND sources ${system}/machine ${system}/particulars ${system}/scratch_file ${system}/vendors)
endif()
list(APPEND sources files scratch_file shared_library variables)
list(TRANSFORM sources REPLACE ".+" "os/\\0.cpp")
target_sources(koine_support PRIVATE ${sources})

# The other end of an `os::Helper`. There is none for macOS.
if(NOT APPLE)
  add_library(koine_worker STATIC EXCLUDE_FROM_ALL
    os/${system}/confinement.cpp os/${system}/serve_requests.cpp)
  target_link_libraries(koine_worker PUBLIC koine_support)
endif()
