cmake_minimum_required(VERSION 4.4)

project(skua VERSION 0.1.0 DESCRIPTION "A work-stealing thread pool" LANGUAGES CXX)

option(SKUA_BUILD_TESTS "Build skua's tests" ${PROJECT_IS_TOP_LEVEL})
option(SKUA_BUILD_BENCH "Build skua's benchmark" ${PROJECT_IS_TOP_LEVEL})
option(SKUA_BUILD_TOOLS "Build skua's tools" ${PROJECT_IS_TOP_LEVEL})
option(SKUA_BUILD_EXAMPLES "Build skua's examples" ${PROJECT_IS_TOP_LEVEL})
option(SKUA_PORTABLE "Use only POSIX on Linux too, as on macOS" OFF)
option(SKUA_INSTALL "Install skua with the project" ${PROJECT_IS_TOP_LEVEL})

include(cmake/compiler.cmake)
include(cmake/development.cmake)
include(cmake/platform.cmake)
include(cmake/concurrentqueue.cmake)
find_package(Threads REQUIRED)

file(GLOB_RECURSE skua_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER skua_sources EXCLUDE REGEX "/src/platform/(linux|portable|posix|windows)/[^/]*$")
list(APPEND skua_sources ${skua_platform_sources})
add_library(skua ${skua_sources})
add_library(skua::skua ALIAS skua)
# The headers ask only C++20 of a program.
target_compile_features(skua INTERFACE cxx_std_20 PRIVATE cxx_std_23)
# Reading these takes most of the time that a file needs.
target_precompile_headers(skua PRIVATE
  <algorithm> <chrono> <functional> <future> <memory> <mutex> <stop_token> <thread> <vector>)
target_include_directories(skua PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
target_include_directories(skua SYSTEM PRIVATE ${skua_concurrentqueue_dir})
target_link_libraries(skua PUBLIC Threads::Threads PRIVATE ${skua_system_libraries})
set_target_properties(skua PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_SCAN_FOR_MODULES OFF
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON
  VERSION ${PROJECT_VERSION}
  # Before 1.0, any minor version may change the binary interface.
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
skua_warnings(skua)
skua_unite_by_folder(skua)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND BUILD_SHARED_LIBS)
  # Calls within the library stay direct, and can be inlined.
  target_compile_options(skua PRIVATE -fno-semantic-interposition -fno-plt)
  target_link_options(skua PRIVATE LINKER:-Bsymbolic-functions)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # A plugin with a copy of its own then uses the program's, and so can use the program's pools.
  target_link_options(skua INTERFACE
    "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:LINKER:--export-dynamic-symbol=_ZN*4skua*>")
endif()

if(SKUA_INSTALL)
  include(cmake/install.cmake)
endif()

if(SKUA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
if(SKUA_BUILD_BENCH AND skua_has_recent_compiler)
  skua_add_projects(bench)
endif()
if(SKUA_BUILD_TOOLS AND skua_has_recent_compiler)
  skua_add_projects(tools/*)
endif()
if(SKUA_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
