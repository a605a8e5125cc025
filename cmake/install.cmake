# Installs the library, its headers, a CMake package and skua.pc. The result can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(skua_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/skua)
# CMAKE_INSTALL_DOCDIR would name the project that embeds skua.
set(skua_doc_dir ${CMAKE_INSTALL_DATAROOTDIR}/doc/skua)

install(TARGETS skua EXPORT skua-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/skua TYPE INCLUDE)
install(FILES LICENSE cmake/third-party-notices.txt DESTINATION ${skua_doc_dir})

install(EXPORT skua-targets NAMESPACE skua:: DESTINATION ${skua_package_dir})
write_basic_package_version_file(skua-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/skua-config.cmake ${PROJECT_BINARY_DIR}/skua-config-version.cmake
  DESTINATION ${skua_package_dir})

# skua.pc finds the library and the headers from its own place.
file(RELATIVE_PATH skua_libdir_to_includedir
  ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM skua_system_libraries PREPEND -l OUTPUT_VARIABLE skua_system_flags)
configure_file(cmake/skua.pc.in skua.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/skua.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# CPack's settings are global, so a project that embeds skua keeps its own.
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/packages.cmake)
endif()
