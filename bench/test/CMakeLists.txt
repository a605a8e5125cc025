find_package(GTest REQUIRED)

add_executable(skua-bench-faulty faulty_pool.cpp)
target_link_libraries(skua-bench-faulty PRIVATE skua_bench_main)
skua_warnings(skua-bench-faulty)

add_executable(skua-bench-test harness_test.cpp)
target_link_libraries(skua-bench-test PRIVATE skua_bench_harness GTest::gtest_main)
target_compile_definitions(skua-bench-test PRIVATE
  SKUA_BENCH="$<TARGET_FILE:skua-bench>" SKUA_BENCH_FAULTY="$<TARGET_FILE:skua-bench-faulty>")
add_dependencies(skua-bench-test skua-bench skua-bench-faulty)
skua_warnings(skua-bench-test)

add_test(NAME bench.every_row_gives_the_right_result COMMAND skua-bench --smoke)
add_test(NAME bench.harness COMMAND skua-bench-test)

get_directory_property(bench_tests TESTS)
set_tests_properties(${bench_tests} PROPERTIES LABELS bench TIMEOUT 180)
