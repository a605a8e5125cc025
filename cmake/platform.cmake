# Sets skua_platform to linux, portable or windows, skua_platform_sources to the files that only it
# needs, and skua_system_libraries to what they link.

set(skua_system_libraries "")
if(WIN32)
  if(NOT MINGW)
    message(FATAL_ERROR "On Windows, skua needs MinGW-w64's GCC with POSIX threads.")
  endif()
  if(BUILD_SHARED_LIBS)
    message(FATAL_ERROR "skua cannot be a DLL, as its headers use thread_local variables of the "
      "library, which a DLL cannot export. Set BUILD_SHARED_LIBS to OFF for skua.")
  endif()
  set(skua_platform windows)
  set(skua_system_libraries synchronization)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT SKUA_PORTABLE)
  set(skua_platform linux)
else()
  set(skua_platform portable)
endif()

file(GLOB skua_platform_sources CONFIGURE_DEPENDS src/platform/${skua_platform}/*.cpp)
if(NOT WIN32)
  file(GLOB skua_posix_sources CONFIGURE_DEPENDS src/platform/posix/*.cpp)
  list(APPEND skua_platform_sources ${skua_posix_sources})
endif()
