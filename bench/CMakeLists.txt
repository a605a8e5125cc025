find_package(benchmark 1.7 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

add_library(skua_bench_results STATIC results/saved.cpp results/summary.cpp)
target_compile_features(skua_bench_results PUBLIC cxx_std_20)
target_include_directories(skua_bench_results PUBLIC .)
target_link_libraries(skua_bench_results PRIVATE nlohmann_json::nlohmann_json)
skua_warnings(skua_bench_results)
skua_add_projects(report)

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(skua_bench_harness OBJECT ${harness_sources} workloads/kernels.cpp)
target_include_directories(skua_bench_harness PUBLIC .)
target_link_libraries(skua_bench_harness PUBLIC skua::skua PRIVATE benchmark::benchmark CLI11::CLI11)
skua_warnings(skua_bench_harness)

add_executable(skua-bench pools/classic.cpp pools/serial.cpp pools/skua.cpp)
target_link_libraries(skua-bench PRIVATE skua_bench_harness)
skua_warnings(skua-bench)

# Builds pools/NAME.cpp if its library was found. If not, the run names it and goes on.
function(skua_bench_peer name library)
  if(TARGET ${library})
    target_sources(skua-bench PRIVATE pools/${name}.cpp)
    target_link_libraries(skua-bench PRIVATE ${library})
  else()
    message(STATUS "skua-bench: ${name} was not found, and will be skipped")
    set(missing_peers ${missing_peers} ${name} PARENT_SCOPE)
  endif()
endfunction()

# Asio ships no CMake package.
find_path(SKUA_ASIO_INCLUDE_DIR asio/thread_pool.hpp)
if(SKUA_ASIO_INCLUDE_DIR)
  add_library(skua_bench_asio INTERFACE IMPORTED)
  target_include_directories(skua_bench_asio INTERFACE ${SKUA_ASIO_INCLUDE_DIR})
endif()
find_package(Eigen3 QUIET NO_MODULE)
find_package(OpenMP QUIET COMPONENTS CXX)
find_package(TBB 2021 QUIET CONFIG)
find_package(Taskflow 4 QUIET CONFIG)

skua_bench_peer(asio skua_bench_asio)
skua_bench_peer(eigen Eigen3::Eigen)
skua_bench_peer(onetbb TBB::tbb)
skua_bench_peer(openmp OpenMP::OpenMP_CXX)
skua_bench_peer(taskflow Taskflow::Taskflow)

list(JOIN missing_peers ", " missing_peers)
set_source_files_properties(harness/main.cpp PROPERTIES
  COMPILE_DEFINITIONS "SKUA_BENCH_MISSING_PEERS=\"${missing_peers}\"")

if(SKUA_BUILD_TESTS)
  add_executable(skua-bench-faulty test/faulty_pool.cpp)
  target_link_libraries(skua-bench-faulty PRIVATE skua_bench_harness)
  skua_warnings(skua-bench-faulty)

  add_test(NAME bench.every_row_gives_the_right_result COMMAND skua-bench --smoke)
  add_test(NAME bench.a_wrong_result_is_named COMMAND skua-bench-faulty --smoke)
  add_test(NAME bench.a_wrong_result_fails_the_run COMMAND skua-bench-faulty --smoke)
  set_tests_properties(bench.a_wrong_result_is_named PROPERTIES
    PASS_REGULAR_EXPRESSION "submit-1/faulty FAILED: wrong result")
  set_tests_properties(bench.a_wrong_result_fails_the_run PROPERTIES WILL_FAIL ON)

  get_directory_property(bench_tests TESTS)
  set_tests_properties(${bench_tests} PROPERTIES LABELS bench TIMEOUT 120)
endif()
