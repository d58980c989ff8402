# The manual's code and commands are run against this build.
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/koine.pc" "Name: koine
Description: The build folder
Version: ${PROJECT_VERSION}
Cflags: -I\"${PROJECT_SOURCE_DIR}/core/include\"
Libs: -L\"${CMAKE_LIBRARY_OUTPUT_DIRECTORY}\" -lkoine
")

find_program(KOINE_DOCS_PYTHON python3 REQUIRED)
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/docs/*.md")
# Its commands are for another system.
list(FILTER pages EXCLUDE REGEX "/windows[.]md$")
foreach(page IN LISTS pages ITEMS "${PROJECT_SOURCE_DIR}/README.md")
  # A page with no example has nothing to test.
  file(STRINGS "${page}" examples REGEX "^```(c|cpp|console|sh)$")
  if(examples)
    cmake_path(GET page STEM name)
    koine_add_test(docs.${name} "${KOINE_DOCS_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/run_page.py"
      "${page}" "${PROJECT_BINARY_DIR}")
  endif()
endforeach()
