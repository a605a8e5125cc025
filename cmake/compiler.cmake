# Refuses a compiler that is too old for the library. Sets skua_has_recent_compiler if it can also
# build skua-prof and the benchmark.

set(skua_has_recent_compiler ON)
block(PROPAGATE skua_has_recent_compiler)
  # The oldest for the library, and for the rest.
  set(GNU_versions 12 16)
  set(Clang_versions 19 22)
  if(NOT DEFINED ${CMAKE_CXX_COMPILER_ID}_versions)
    return()
  endif()
  list(POP_FRONT ${CMAKE_CXX_COMPILER_ID}_versions oldest recent)
  set(found "${CMAKE_CXX_COMPILER} is version ${CMAKE_CXX_COMPILER_VERSION}")
  if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS oldest)
    message(FATAL_ERROR "${found}, and skua needs ${oldest} or later.")
  elseif(CMAKE_CXX_COMPILER_VERSION VERSION_LESS recent)
    set(skua_has_recent_compiler OFF)
    if(SKUA_BUILD_TOOLS OR SKUA_BUILD_BENCH)
      message(WARNING "skua-prof and the benchmark are left out: ${found}, and they need "
        "${recent}. -DSKUA_BUILD_TOOLS=OFF -DSKUA_BUILD_BENCH=OFF silences this.")
    endif()
  endif()
endblock()
