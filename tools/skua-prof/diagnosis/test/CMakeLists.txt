find_package(GTest REQUIRED)
include(GoogleTest)

add_executable(skua-proof programs.cpp)
target_link_libraries(skua-proof PRIVATE skua::skua)
# Sites are then the same wherever the checkout is. A compiler cache may make the path relative.
file(RELATIVE_PATH from_build ${CMAKE_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(skua-proof PRIVATE
  -fmacro-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}/= -fmacro-prefix-map=${from_build}/=)
skua_warnings(skua-proof)

add_executable(skua-diagnosis-test diagnosis_test.cpp)
target_link_libraries(skua-diagnosis-test PRIVATE skua-prof-core GTest::gtest_main)
target_compile_definitions(skua-diagnosis-test PRIVATE
  SKUA_PROOF="$<TARGET_FILE:skua-proof>"
  SKUA_RECORDINGS="${CMAKE_CURRENT_SOURCE_DIR}/recordings")
target_compile_options(skua-diagnosis-test PRIVATE -O0)
add_dependencies(skua-diagnosis-test skua-proof)
skua_warnings(skua-diagnosis-test)

set(discovery TEST_PREFIX diagnosis. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120
  NO_PRETTY_VALUES PROPERTIES LABELS prof TIMEOUT 120)
gtest_discover_tests(skua-diagnosis-test TEST_FILTER -*live* ${discovery})

# Only Linux tells sleep from preemption, and a sanitizer changes where the time goes.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT SKUA_SANITIZE)
  gtest_discover_tests(skua-diagnosis-test TEST_FILTER *live* ${discovery} RUN_SERIAL ON)
endif()
