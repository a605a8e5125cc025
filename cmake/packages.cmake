# `cpack` packs what the build installs: a .tar.gz, and a .deb where Debian's tools are.

set(CPACK_PACKAGE_VENDOR "The skua authors")
set(CPACK_PACKAGE_CONTACT ${CPACK_PACKAGE_VENDOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "work-stealing thread pool for C++20")
set(CPACK_PACKAGE_DESCRIPTION "An executor with futures, timers, strands, parallel loops and
coroutines: the library, its headers, and its CMake and pkg-config files.")
set(CPACK_PACKAGE_FILE_NAME skua-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
# Whatever the packer's umask, every user must be able to read the result.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "^${PROJECT_SOURCE_DIR}/build/")

find_program(SKUA_DPKG_SHLIBDEPS dpkg-shlibdeps DOC "Finds the dependencies of the .deb")
if(SKUA_DPKG_SHLIBDEPS AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CPACK_GENERATOR DEB)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
  # moodycamel is compiled in and no public header needs it, so it is no dependency.
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ (>= 4:12) | g++-12 | clang-19")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, libasio-dev, pkg-config")
  # For a shared library, this also runs ldconfig on installing.
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ${BUILD_SHARED_LIBS})
endif()

include(CPack)
