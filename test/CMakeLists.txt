find_package(GTest REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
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
add_library(skua-internals STATIC $<TARGET_OBJECTS:skua>)
set_target_properties(skua-internals PROPERTIES LINKER_LANGUAGE CXX)
target_compile_features(skua-internals PUBLIC cxx_std_20)
target_include_directories(skua-internals PUBLIC
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(skua-internals SYSTEM PUBLIC ${skua_concurrentqueue_dir})
target_link_libraries(skua-internals PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

function(add_google_test target label)
  add_executable(${target} ${ARGN} ${support_sources})
  target_link_libraries(${target} PRIVATE
    skua-internals GTest::gtest_main nlohmann_json::nlohmann_json)
  skua_warnings(${target})
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT ${test_time_limit}
    PROPERTIES LABELS ${label} TIMEOUT ${test_time_limit})
endfunction()

add_google_test(skua-test unit ${unit_sources})
target_precompile_headers(skua-test PRIVATE <gtest/gtest.h> <chrono> <future> <latch> <thread>)

find_path(SKUA_ASIO_INCLUDE_DIR asio/co_spawn.hpp)
if(SKUA_ASIO_INCLUDE_DIR)
  target_sources(skua-test PRIVATE asio/asio_test.cpp)
  target_include_directories(skua-test SYSTEM PRIVATE ${SKUA_ASIO_INCLUDE_DIR})
  # Asio 1.22 does not know that Clang has standard coroutines.
  target_compile_definitions(skua-test PRIVATE ASIO_HAS_CO_AWAIT ASIO_HAS_STD_COROUTINE)
else()
  message(STATUS "The tests of skua/asio.hpp are left out: they need Asio")
endif()

# clang-tidy spends most of its time in the headers that every test shares.
option(SKUA_UNITY_TESTS "Compile the unit tests as one file" OFF)
set_target_properties(skua-test PROPERTIES
  UNITY_BUILD ${SKUA_UNITY_TESTS}
  UNITY_BUILD_BATCH_SIZE 0
  UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")

# These replace functions of the runtime, such as operator new, so each is a program of its own.
foreach(source IN LISTS process_sources)
  cmake_path(GET source STEM name)
  add_google_test(skua-${name} process ${source})
endforeach()
target_compile_options(skua-unoptimised_test PRIVATE -O0)

skua_add_projects(*)

# Without the kernel's heavy fence, the library falls back to a full fence on both sides.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT SKUA_SANITIZE)
  add_executable(without-membarrier launcher/without_membarrier.cpp)
  skua_warnings(without-membarrier)
  add_test(NAME unit_tests_pass_without_membarrier
    COMMAND without-membarrier $<TARGET_FILE:skua-test>)
  set_tests_properties(unit_tests_pass_without_membarrier PROPERTIES
    LABELS full-fence TIMEOUT ${suite_time_limit})
endif()
