find_package(GTest REQUIRED)
include(GoogleTest)

# Seconds for one test, far above what a slow machine needs: only a hang reaches it.
set(time_limit 120)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
file(GLOB process_sources CONFIGURE_DEPENDS process/*_test.cpp)
file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(FILTER unit_sources EXCLUDE REGEX "^(model|package|process)/")

function(add_google_test target label)
  add_executable(${target} ${ARGN} ${support_sources})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src .)
  target_include_directories(${target} SYSTEM PRIVATE ${skua_concurrentqueue_dir})
  target_link_libraries(${target} PRIVATE skua::skua GTest::gtest_main ${CMAKE_DL_LIBS})
  skua_warnings(${target})
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT ${time_limit}
    PROPERTIES LABELS ${label} TIMEOUT ${time_limit})
endfunction()

if(unit_sources)
  add_google_test(skua-test unit ${unit_sources})
  target_precompile_headers(skua-test PRIVATE <gtest/gtest.h> <chrono> <future> <latch> <thread>)
endif()

foreach(source IN LISTS process_sources)
  cmake_path(GET source STEM name)
  add_google_test(skua-${name} process ${source})
endforeach()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT SKUA_SANITIZE)
  skua_add_projects(model)
endif()
