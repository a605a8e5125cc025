find_package(GTest REQUIRED)
include(GoogleTest)

if(SKUA_SANITIZE MATCHES "fuzzer")
  add_executable(skua-prof-fuzz fuzz_target.cpp)
  target_link_libraries(skua-prof-fuzz PRIVATE skua-prof-core nlohmann_json::nlohmann_json)
  target_link_options(skua-prof-fuzz PRIVATE -fsanitize=fuzzer)
  skua_warnings(skua-prof-fuzz)
  return()
endif()

add_executable(skua-prof-subject subject.cpp)
target_link_libraries(skua-prof-subject PRIVATE skua::skua)
skua_warnings(skua-prof-subject)

add_executable(skua-prof-test
  chart_test.cpp command_test.cpp fuzz_target.cpp reader_test.cpp report_test.cpp)
target_link_libraries(skua-prof-test PRIVATE
  skua-prof-core nlohmann_json::nlohmann_json GTest::gtest_main)
target_compile_definitions(skua-prof-test PRIVATE
  SKUA_PROF="$<TARGET_FILE:skua-prof>"
  SKUA_PROF_SUBJECT="$<TARGET_FILE:skua-prof-subject>"
  SKUA_PROF_TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
add_dependencies(skua-prof-test skua-prof skua-prof-subject)
skua_warnings(skua-prof-test)

find_program(SKUA_CHROMIUM NAMES chromium google-chrome DOC "The browser for skua-prof's page test")
if(NOT SKUA_CHROMIUM)
  message(STATUS "skua-prof: Chromium was not found, so the HTML page is not tested in a browser")
elseif(NOT SKUA_SANITIZE)
  target_sources(skua-prof-test PRIVATE page_test.cpp)
  target_compile_definitions(skua-prof-test PRIVATE SKUA_CHROMIUM="${SKUA_CHROMIUM}")
endif()

# The headers of GoogleTest and nlohmann-json take most of the time, so they are read once.
set_target_properties(skua-prof-test PROPERTIES
  UNITY_BUILD ON
  UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
target_compile_options(skua-prof-test PRIVATE -O0)

gtest_discover_tests(skua-prof-test TEST_PREFIX prof. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120
  PROPERTIES LABELS prof TIMEOUT 120)
