if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

# Makes every basic block call stalls.cpp.
set(tracing -fsanitize-coverage=trace-pc)

# The library's concurrent code once more, traced. The linker finds the rest in skua-internals.
set(traced_sources ${skua_sources})
list(FILTER traced_sources EXCLUDE REGEX "src/(platform/([a-z]+/)?|profile/)[^/]+$")
add_library(skua-traced OBJECT ${traced_sources})
target_link_libraries(skua-traced PRIVATE skua-internals)
target_compile_options(skua-traced PRIVATE
  ${tracing} $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
skua_as_one_file(ON skua-traced)
set_target_properties(skua-traced PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_library(skua-stress-driver OBJECT main.cpp stalls.cpp)
target_compile_features(skua-stress-driver PRIVATE cxx_std_23)
skua_warnings(skua-stress-driver)
set_source_files_properties(stalls.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

function(add_stress_program target)
  add_executable(${target} ${ARGN}
    futures.cpp groups.cpp joins.cpp ledger.cpp operations.cpp program.cpp)
  target_link_libraries(${target} PRIVATE skua-stress-driver skua-internals)
  if(TARGET skua-test-asio)
    target_sources(${target} PRIVATE asio.cpp)
    target_link_libraries(${target} PRIVATE skua-test-asio)
    target_compile_definitions(${target} PRIVATE SKUA_STRESS_ASIO)
  endif()
  skua_as_one_file(ON ${target})
  skua_warnings(${target})
endfunction()

add_stress_program(skua-stress)
target_link_libraries(skua-stress PRIVATE skua-traced)
target_compile_options(skua-stress PRIVATE ${tracing})

# The shipped objects at full speed, for `tools/dev soak`.
add_stress_program(skua-stress-plain EXCLUDE_FROM_ALL)
set_target_properties(skua-stress-plain PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_test(NAME random_programs_agree_with_their_ledgers COMMAND skua-stress --programs 200)
set_tests_properties(random_programs_agree_with_their_ledgers PROPERTIES
  LABELS stress TIMEOUT ${suite_time_limit})
