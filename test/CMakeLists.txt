include(dependencies.cmake)
include(GoogleTest)

# In seconds, far above what a slow machine needs: only a hang reaches them.
set(test_time_limit 120)
set(suite_time_limit 600)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
file(GLOB process_sources CONFIGURE_DEPENDS process/*_test.cpp)
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(FILTER unit_sources EXCLUDE REGEX "^(asio|process)/")

# A folder with a CMakeLists.txt builds its own tests.
file(GLOB own_lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(list IN LISTS own_lists)
  cmake_path(GET list PARENT_PATH folder)
  list(FILTER unit_sources EXCLUDE REGEX "^${folder}/")
endforeach()

# The library's own objects as a static library, since a shared one hides the internals.
set(skua_objects "$<FILTER:$<TARGET_OBJECTS:skua>,EXCLUDE,cmake_pch>")
add_library(skua-internals STATIC ${skua_objects})
set_target_properties(skua-internals PROPERTIES LINKER_LANGUAGE CXX)
target_compile_features(skua-internals PUBLIC cxx_std_23)
target_include_directories(skua-internals PUBLIC
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(skua-internals SYSTEM PUBLIC ${skua_concurrentqueue_dir})
target_link_libraries(skua-internals PUBLIC
  Threads::Threads ${CMAKE_DL_LIBS} ${skua_system_libraries})

add_library(skua-test-support INTERFACE)
target_include_directories(skua-test-support INTERFACE
  ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(skua-test-support INTERFACE
  GTest::gtest_main nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
string(TOUPPER SKUA_TEST_${skua_platform} platform_macro)
target_compile_definitions(skua-test-support INTERFACE ${platform_macro})
string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/support/${system})
  add_library(skua-test-system STATIC support/${system}/system.cpp)
  target_include_directories(skua-test-system PRIVATE .)
  target_compile_definitions(skua-test-system INTERFACE SKUA_TEST_INSPECTS_THREADS)
  skua_warnings(skua-test-system)
  target_link_libraries(skua-test-support INTERFACE skua-test-system)
endif()
if(WIN32)
  # Many templates make more sections than an ordinary object file holds. Asio needs the sockets.
  target_compile_options(skua-test-support INTERFACE -Wa,-mbig-obj)
  target_link_libraries(skua-test-support INTERFACE ws2_32 mswsock)
endif()

# What `tools/dev platform` builds.
add_custom_target(skua-platform-checks)

# Sets `result` to those of the sources that include a header from src/.
function(select_internal result)
  set(selected "")
  foreach(source IN LISTS ARGN)
    file(STRINGS ${source} includes REGEX "^#include \"")
    list(TRANSFORM includes REPLACE "^#include \"([^\"]*)\".*" "${PROJECT_SOURCE_DIR}/src/\\1")
    foreach(header IN LISTS includes)
      if(EXISTS ${header})
        list(APPEND selected ${source})
        break()
      endif()
    endforeach()
  endforeach()
  set(${result} ${selected} PARENT_SCOPE)
endfunction()

# An emulator is slow to start, so there each run has a share of the tests.
function(add_emulated_tests target label)
  foreach(share RANGE 7)
    add_test(NAME ${target}.${share} COMMAND ${target} --gtest_brief=1)
    set_tests_properties(${target}.${share} PROPERTIES LABELS ${label} TIMEOUT ${suite_time_limit}
      ENVIRONMENT "GTEST_TOTAL_SHARDS=8;GTEST_SHARD_INDEX=${share}")
  endforeach()
endfunction()

# A test of the public interface links the library as a user does, so a missing export shows.
function(add_google_test target label)
  add_executable(${target} ${ARGN} ${support_sources})
  add_dependencies(skua-platform-checks ${target})
  select_internal(internal ${ARGN})
  target_link_libraries(${target} PRIVATE
    $<IF:$<BOOL:${internal}>,skua-internals,skua::skua> skua-test-support)
  skua_warnings(${target})
  if(SKUA_SANITIZE)
    # Optimising instrumented tests takes far longer than it saves.
    target_compile_options(${target} PRIVATE -O0)
  endif()
  if(CMAKE_CROSSCOMPILING)
    add_emulated_tests(${target} ${label})
  else()
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT ${test_time_limit}
      PROPERTIES LABELS ${label} TIMEOUT ${test_time_limit})
  endif()
endfunction()

if(BUILD_SHARED_LIBS)
  select_internal(internal_sources ${unit_sources})
  list(REMOVE_ITEM unit_sources ${internal_sources})
  add_google_test(skua-internal-test unit ${internal_sources})
  set(internal_test skua-internal-test)
endif()
add_google_test(skua-test unit ${unit_sources})

if(TARGET skua-test-asio)
  target_sources(skua-test PRIVATE asio/asio_test.cpp)
  target_link_libraries(skua-test PRIVATE skua-test-asio)
else()
  message(STATUS "The tests of skua/asio.hpp are left out: they need Asio")
endif()

skua_as_one_file(ON skua-test ${internal_test})
set_target_properties(skua-test PROPERTIES UNITY_BUILD_BATCH_SIZE 20)

# The rest watch the process through Linux's /proc and C library, or run the build machine's tools.
if(CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  skua_add_projects(headers)
  return()
endif()

# These replace functions of the runtime, such as operator new, so each is a program of its own.
foreach(source IN LISTS process_sources)
  cmake_path(GET source STEM name)
  add_google_test(skua-${name} process ${source})
endforeach()
target_compile_options(skua-unoptimised_test PRIVATE -O0)

skua_add_projects(*)

# The unit tests again, sleeping and fencing as the portable code does. Its address wait is linked
# ahead of the library's, and with membarrier refused the library falls back to full fences.
if(skua_platform STREQUAL "linux" AND NOT SKUA_SANITIZE)
  add_executable(without-membarrier launcher/without_membarrier.cpp)
  add_executable(skua-test-portable-wait ${PROJECT_SOURCE_DIR}/src/platform/portable/futex.cpp
    $<TARGET_OBJECTS:skua-test>)
  target_link_libraries(skua-test-portable-wait PRIVATE skua-internals skua-test-support)
  add_dependencies(skua-test-portable-wait skua-test)
  skua_warnings(without-membarrier)
  skua_warnings(skua-test-portable-wait)
  add_test(NAME unit_tests_pass_with_the_portable_wait_and_no_membarrier
    COMMAND without-membarrier $<TARGET_FILE:skua-test-portable-wait>)
  set_tests_properties(unit_tests_pass_with_the_portable_wait_and_no_membarrier PROPERTIES
    LABELS full-fence TIMEOUT ${suite_time_limit})
endif()
