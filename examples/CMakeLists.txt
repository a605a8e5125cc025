# Each file here is a program that checks its own result; each folder builds itself.

function(skua_add_example name)
  add_executable(example-${name} ${ARGN})
  target_link_libraries(example-${name} PRIVATE skua::skua)
  skua_warnings(example-${name})
endfunction()

# The further arguments are the test's command.
function(skua_test_example name)
  add_test(NAME example.${name} COMMAND ${ARGN})
  set_tests_properties(example.${name} PROPERTIES LABELS example TIMEOUT 60)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  skua_add_example(${name} ${source})
  skua_test_example(${name} example-${name})
endforeach()

# The README's example has no room for a check of its own.
set_tests_properties(example.quick_start PROPERTIES PASS_REGULAR_EXPRESSION "^42 144\n$")

skua_add_projects(*)
