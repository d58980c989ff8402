# The package. Everything in it is found by relative paths, so it can be moved.
# The component `runtime` is what a program needs to run .kbin files.

include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/koine")

install(TARGETS koine EXPORT koine
  LIBRARY COMPONENT runtime NAMELINK_COMPONENT development
  RUNTIME COMPONENT runtime ARCHIVE COMPONENT development
  INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES LICENSE NOTICE DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/koine" COMPONENT runtime)

if(WIN32)
  # Such as the DLLs of MinGW's C++ library, or of a libpng that is not static.
  set(KOINE_BUNDLED_DLLS "" CACHE STRING "Other libraries to install beside the programs")
  install(FILES ${KOINE_BUNDLED_DLLS} TYPE BIN COMPONENT runtime)
endif()
if(MSVC)
  # A clean Windows lacks Visual Studio's C++ library.
  set(CMAKE_INSTALL_SYSTEM_RUNTIME_COMPONENT runtime)
  set(CMAKE_INSTALL_SYSTEM_RUNTIME_DESTINATION "${CMAKE_INSTALL_BINDIR}")
  include(InstallRequiredSystemLibraries)
endif()

if(KOINE_COMPILER)
  # The library looks for it relative to itself.
  set_target_properties(koine-compiler PROPERTIES EXPORT_NAME compiler)
  set(helper_folder "${CMAKE_INSTALL_LIBDIR}/koine")
  if(WIN32)
    set(helper_folder "${CMAKE_INSTALL_BINDIR}")
  endif()
  install(TARGETS koine-compiler EXPORT koine DESTINATION "${helper_folder}" COMPONENT compiler)
endif()
if(KOINE_COMMAND)
  set_target_properties(koine_command PROPERTIES INSTALL_RPATH "${koine_program_rpath}")
  install(TARGETS koine_command EXPORT koine COMPONENT tools)
endif()
if(TARGET koine-conformance AND NOT WIN32)
  set_target_properties(koine-conformance PROPERTIES INSTALL_RPATH "${koine_program_rpath}")
  install(TARGETS koine-conformance COMPONENT tools)
  # Those of MPFR and GMP, which are inside it.
  install(FILES /usr/share/common-licenses/GPL-3 /usr/share/common-licenses/LGPL-3
    DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/koine" OPTIONAL COMPONENT tools)
endif()

install(DIRECTORY core/include/koine TYPE INCLUDE COMPONENT development)
install(DIRECTORY editors DESTINATION "${CMAKE_INSTALL_DATADIR}/koine" OPTIONAL COMPONENT development)
install(DIRECTORY docs/ DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/koine" COMPONENT development)

# Programs keep working with every later release.
write_basic_package_version_file(koineConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT koine NAMESPACE koine:: FILE koineTargets.cmake
  DESTINATION "${package_folder}" COMPONENT development)
install(FILES cmake/koineConfig.cmake cmake/KoineKernels.cmake
  "${PROJECT_BINARY_DIR}/koineConfigVersion.cmake"
  DESTINATION "${package_folder}" COMPONENT development)

file(RELATIVE_PATH pc_to_include
  "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/koine.pc.in koine.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/koine.pc"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" COMPONENT development)

if(PROJECT_IS_TOP_LEVEL)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  elseif(APPLE)
    set(CPACK_GENERATOR TGZ)
  else()
    set(CPACK_GENERATOR TGZ DEB)
  endif()
  string(TOLOWER "${CMAKE_SYSTEM_NAME}" system)
  set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The Koine project")
  set(CPACK_PACKAGE_FILE_NAME "koine-${PROJECT_VERSION}-${system}-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_PACKAGE_DESCRIPTION
      "A C++ library and a command that run kernels on whichever drivers are installed.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1, pocl-opencl-icd | opencl-icd")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gdb, oclgrind")
  include(CPack)
endif()
