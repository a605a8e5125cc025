# Compiles each public header alone, and then all of them after the system's most intrusive header.
# They are compiled as C++20, and a warning fails the build.

if(SKUA_SANITIZE)
  return()
endif()

set(include_dir ${PROJECT_SOURCE_DIR}/include)
file(GLOB public_headers CONFIGURE_DEPENDS RELATIVE ${include_dir} ${include_dir}/skua/*.hpp)
if(NOT TARGET skua-test-asio)
  list(REMOVE_ITEM public_headers skua/asio.hpp)
endif()

add_library(skua-headers OBJECT)
add_dependencies(skua-platform-checks skua-headers)
target_link_libraries(skua-headers PRIVATE skua::skua $<TARGET_NAME_IF_EXISTS:skua-test-asio>)
skua_warnings(skua-headers)
target_compile_options(skua-headers PRIVATE -O0 -Werror -Wpedantic -Wshadow -Wsign-conversion
  -Wold-style-cast -Wnon-virtual-dtor -Wundef)
# clang-tidy sees these headers through other files.
set_target_properties(skua-headers PROPERTIES
  CXX_STANDARD 20 EXPORT_COMPILE_COMMANDS OFF OPTIMIZE_DEPENDENCIES ON)

function(add_header_check name content)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "${content}" @ONLY)
  target_sources(skua-headers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endfunction()

set(include_all "")
foreach(header IN LISTS public_headers)
  cmake_path(GET header STEM name)
  add_header_check(${name} "#include <${header}>\n")
  string(APPEND include_all "#include <${header}>\n")
endforeach()

if(WIN32)
  # Asio itself refuses to follow <windows.h>, unless <winsock2.h> came first.
  string(REPLACE "#include <skua/asio.hpp>\n" "" include_all "${include_all}")
  add_header_check(after_windows "#include <windows.h>\n${include_all}")
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_header_check(after_linux "#include <linux/fs.h>\n${include_all}")
endif()

# libstdc++ undefines the min and max of <windows.h>. So here they come after every header that is
# not skua's, with the other lower-case macros, and every system runs this check.
file(GLOB_RECURSE all_headers CONFIGURE_DEPENDS ${include_dir}/*.hpp)
set(standard_includes "")
foreach(header IN LISTS all_headers)
  file(STRINGS ${header} lines REGEX "^#include <[a-z_]+>")
  list(APPEND standard_includes ${lines})
endforeach()
list(REMOVE_DUPLICATES standard_includes)
list(JOIN standard_includes "\n" standard_includes)
add_header_check(after_macros "${standard_includes}
#define min(a, b) min is a macro
#define max(a, b) max is a macro
#define near
#define far
#define small char
#define interface struct
#include <skua/skua.hpp>
")
