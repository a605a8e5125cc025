# Never built: these give clang-tidy a compile command for the code of the other platforms. Each is
# one file to it, as most of its time goes on the system's headers.

function(add_for_lint target)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/test)
  skua_warnings(${target})
  skua_as_one_file(ON ${target})
endfunction()

set(platform_dir ${PROJECT_SOURCE_DIR}/src/platform)
add_for_lint(skua-lint-portable ${platform_dir}/portable/*.cpp)

add_for_lint(skua-lint-windows
  ${platform_dir}/windows/*.cpp ../support/windows/*.cpp ../platform/windows_test.cpp)
target_compile_definitions(skua-lint-windows PRIVATE SKUA_TEST_WINDOWS)
# GoogleTest's and nlohmann-json's headers are the build machine's.
target_compile_options(skua-lint-windows PRIVATE
  --target=x86_64-w64-mingw32 -idirafter/usr/include)
