# A sanitizer cannot follow code that is unloaded.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR SKUA_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()

# glibc never unloads a library that defines a unique symbol, as GCC makes some of the standard
# library's. Keeping those local makes dlclose real.
set(unloadable -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/unloadable.map)

add_library(skua-libraries-shared SHARED ${skua_objects})
target_link_libraries(skua-libraries-shared PRIVATE Threads::Threads)
target_link_options(skua-libraries-shared PRIVATE ${unloadable})

foreach(plugin owner user)
  add_library(skua-${plugin}-code OBJECT ${plugin}.cpp)
  target_link_libraries(skua-${plugin}-code PRIVATE skua-internals)
  target_compile_options(skua-${plugin}-code PRIVATE -O1)
  set_target_properties(skua-${plugin}-code PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  skua_warnings(skua-${plugin}-code)
  foreach(linkage shared static)
    add_library(skua-${plugin}-${linkage} MODULE $<TARGET_OBJECTS:skua-${plugin}-code>)
    target_link_options(skua-${plugin}-${linkage} PRIVATE ${unloadable} -Wl,--no-undefined)
  endforeach()
  target_link_libraries(skua-${plugin}-shared PRIVATE skua-libraries-shared)
  target_link_libraries(skua-${plugin}-static PRIVATE skua-internals)
endforeach()

add_executable(skua-host host.cpp)
target_compile_features(skua-host PRIVATE cxx_std_20)
target_link_libraries(skua-host PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
skua_warnings(skua-host)

function(add_host_test name scenario)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_FILE:skua-\\0>")
  add_test(NAME ${name} COMMAND skua-host ${scenario} ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS libraries TIMEOUT ${test_time_limit})
endfunction()

add_host_test(two_libraries_use_one_pool_of_a_shared_skua local owner-shared user-shared)
add_host_test(a_copy_of_skua_that_the_loader_keeps_apart_refuses_anothers_pool
  apart owner-static user-static)
add_host_test(a_library_that_holds_a_static_skua_can_be_unloaded unload owner-static)
add_host_test(a_library_can_be_unloaded_with_a_shared_skua unload owner-shared)
add_host_test(a_library_can_be_unloaded_while_a_shared_skua_stays
  unload owner-shared libraries-shared)

# The objects of a shared build call each other directly, so two copies of those cannot merge.
if(BUILD_SHARED_LIBS)
  return()
endif()

add_host_test(two_libraries_that_each_hold_a_static_skua_use_one_pool
  global owner-static user-static)

add_executable(skua-program program.cpp)
target_link_libraries(skua-program PRIVATE skua::skua ${CMAKE_DL_LIBS})
skua_warnings(skua-program)
add_test(NAME a_plugin_uses_its_programs_pool COMMAND skua-program $<TARGET_FILE:skua-user-static>)
set_tests_properties(a_plugin_uses_its_programs_pool PROPERTIES
  LABELS libraries TIMEOUT ${test_time_limit})
