# Fails unless the reference names each public header.
# Usage: cmake -D root=CHECKOUT -P check_reference.cmake
cmake_minimum_required(VERSION 4.4)

cmake_path(ABSOLUTE_PATH root)
file(READ "${root}/docs/reference.md" reference)
file(GLOB headers RELATIVE "${root}/include" "${root}/include/skua/*.hpp")
foreach(header IN LISTS headers)
  string(FIND "${reference}" "`<${header}>`" position)
  if(position EQUAL -1)
    message(SEND_ERROR "docs/reference.md does not cover <${header}>")
  endif()
endforeach()
