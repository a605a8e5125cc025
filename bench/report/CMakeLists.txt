include(${PROJECT_SOURCE_DIR}/tools/presentation/presentation.cmake)

file(GLOB report_sources CONFIGURE_DEPENDS *.cpp)
add_executable(skua-bench-report ${report_sources})
target_link_libraries(skua-bench-report PRIVATE skua_bench_results skua-presentation CLI11::CLI11)
skua_warnings(skua-bench-report)
skua_as_one_file(ON skua-bench-report)
# Its speed does not matter, and optimising CLI11 would triple the time that it takes to build.
target_compile_options(skua-bench-report PRIVATE -O0)

if(SKUA_BUILD_TESTS)
  add_subdirectory(test)
endif()
