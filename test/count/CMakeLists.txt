# The simulated machine stands in for GCC's ThreadSanitizer runtime and for Linux.
if(SKUA_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
   OR NOT skua_platform STREQUAL "linux")
  return()
endif()

# With the macro undefined, the library keeps its allocator and its fences as they ship.
set(instrumented -O1 -g1 -fsanitize=thread -U__SANITIZE_THREAD__ -Wno-tsan)

# The parts that the loads pass through. The rest comes from the ordinary build.
set(counted_sources)
foreach(folder fork_join memory parallel pool scheduler)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp)
  list(APPEND counted_sources ${sources})
endforeach()
add_library(skua-counted OBJECT ${counted_sources})
target_link_libraries(skua-counted PRIVATE skua-internals)
target_compile_options(skua-counted PRIVATE ${instrumented})
set_target_properties(skua-counted PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)

# Of two copies of an inline function, the linker keeps the first: the instrumented one.
add_executable(skua-count $<TARGET_OBJECTS:skua-counted> loads.cpp
  caches.cpp instrumentation.cpp main.cpp measure.cpp system.cpp threads.cpp)
set_source_files_properties(loads.cpp PROPERTIES COMPILE_OPTIONS "${instrumented}")
target_link_libraries(skua-count PRIVATE skua-internals)
# A fortified longjmp refuses to jump between stacks, and so does a shadow stack.
target_compile_options(skua-count PRIVATE -O2 -U_FORTIFY_SOURCE -fcf-protection=none)
target_link_options(skua-count PRIVATE -no-pie)
skua_warnings(skua-count)

foreach(load saturated half-loaded nested fork-join loop group)
  add_test(NAME counts_do_not_grow_with_the_pool.${load} COMMAND skua-count check ${load})
endforeach()
add_test(NAME counts_show_a_planted_pool_wide_write COMMAND skua-count check planted)
set_tests_properties(counts_show_a_planted_pool_wide_write PROPERTIES
  PASS_REGULAR_EXPRESSION "Too many tasks write to one line")

get_directory_property(count_tests TESTS)
set_tests_properties(${count_tests} PROPERTIES LABELS count TIMEOUT ${test_time_limit})
