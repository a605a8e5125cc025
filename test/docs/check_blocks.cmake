# Fails unless each C++ block in the documents is a run of whole lines from a file that gets
# compiled. Indentation does not count. Usage: cmake -D root=CHECKOUT -P check_blocks.cmake
cmake_minimum_required(VERSION 4.4)

function(read_without_indentation path result)
  file(READ ${path} text)
  string(REGEX REPLACE "\n[ \t]+" "\n" text "\n${text}\n")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE sources
  ${root}/bench/*.[ch]pp ${root}/examples/*.[ch]pp ${root}/include/*.hpp ${root}/src/*.[ch]pp)
foreach(source IN LISTS sources)
  read_without_indentation(${source} text)
  string(APPEND code "${text}")
endforeach()

file(GLOB documents ${root}/docs/*.md)
foreach(document IN ITEMS ${root}/README.md LISTS documents)
  read_without_indentation(${document} rest)
  while(rest MATCHES "\n```(cpp|c\\+\\+|cxx)[^\n]*(\n.*)")
    set(rest "${CMAKE_MATCH_2}")
    string(FIND "${rest}" "\n```" length)
    string(SUBSTRING "${rest}" 0 ${length} block)
    string(FIND "${code}" "${block}\n" position)
    if(position EQUAL -1)
      string(REPLACE "\n" "\n  " block "${block}")
      message(SEND_ERROR "${document}: no compiled file holds this block:${block}")
    endif()
  endwhile()
endforeach()
