find_package(benchmark 1.7 REQUIRED)
find_package(CLI11 2 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

# A small loop that happens to straddle a cache line runs a third slower, whichever pool it is in.
add_compile_options(-falign-loops=32)

add_library(skua_bench_results STATIC results/saved.cpp results/summary.cpp)
target_compile_features(skua_bench_results PUBLIC cxx_std_23)
target_include_directories(skua_bench_results PUBLIC .)
target_link_libraries(skua_bench_results PRIVATE nlohmann_json::nlohmann_json)
skua_warnings(skua_bench_results)
skua_add_projects(report)

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
list(FILTER harness_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(skua_bench_harness STATIC ${harness_sources} workloads/kernels.cpp)
target_include_directories(skua_bench_harness PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(skua_bench_harness
  PUBLIC skua::skua skua_bench_results PRIVATE benchmark::benchmark CLI11::CLI11)
skua_warnings(skua_bench_harness)
skua_as_one_file(ON skua_bench_harness)
# In a file of their own, so that every pool runs the same machine code.
set_source_files_properties(workloads/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(skua_bench_main OBJECT harness/main.cpp)
target_link_libraries(skua_bench_main PUBLIC skua_bench_harness)
skua_warnings(skua_bench_main)

# Each programs/NAME.hpp defines the workload NAME.
file(GLOB program_headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} programs/*.hpp)
list(TRANSFORM program_headers REPLACE "programs/(.+)\\.hpp" "\\1" OUTPUT_VARIABLE programs)
list(JOIN programs ", " programs)
list(JOIN program_headers "\"\n#include \"" includes)
file(CONFIGURE OUTPUT generated/programs.hpp CONTENT
  "#pragma once\n\n#include \"${includes}\"\n\n#define SKUA_BENCH_PROGRAMS ${programs}\n")

add_executable(skua-bench)
target_link_libraries(skua-bench PRIVATE skua_bench_main)
skua_warnings(skua-bench)

file(GLOB pool_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} pools/*.cpp)

# Leaves out pools/NAME.cpp unless its library was found. The run then names it, and goes on.
macro(skua_bench_peer name library)
  if(TARGET ${library})
    target_link_libraries(skua-bench PRIVATE ${library})
  else()
    message(STATUS "skua-bench: ${name} was not found, and will be skipped")
    list(REMOVE_ITEM pool_sources pools/${name}.cpp)
    list(APPEND missing_peers ${name})
  endif()
endmacro()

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

target_sources(skua-bench PRIVATE ${pool_sources})

list(JOIN missing_peers ", " missing_peers)
set_property(SOURCE harness/main.cpp PROPERTY COMPILE_DEFINITIONS
  "SKUA_BENCH_BUILD_TYPE=\"$<CONFIG>\""
  "SKUA_BENCH_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\""
  "SKUA_BENCH_LINKAGE=\"$<IF:$<BOOL:${BUILD_SHARED_LIBS}>,shared,static>\""
  "SKUA_BENCH_MISSING_PEERS=\"${missing_peers}\""
  "SKUA_BENCH_SKUA_VERSION=\"${skua_VERSION}\"")

if(SKUA_BUILD_TESTS)
  add_subdirectory(test)
endif()
