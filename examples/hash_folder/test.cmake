# Compares the example's hashes with CMake's. Usage: cmake -D program=P -D folder=SCRATCH -P test.cmake
cmake_minimum_required(VERSION 4.4)

# From empty to several read buffers, with one that ends exactly at a buffer's end.
foreach(kibibytes RANGE 0 200 4)
  math(EXPR repeats "${kibibytes} * 256")
  math(EXPR branch "${kibibytes} % 3")
  string(REPEAT skua ${repeats} text)
  file(WRITE "${folder}/branch ${branch}/${kibibytes}" "${text}")
endforeach()

file(GLOB_RECURSE paths ${folder}/*)
foreach(path IN LISTS paths)
  file(SHA256 ${path} hash)
  string(APPEND expected "${hash}  ${path}\n")
endforeach()

execute_process(COMMAND ${program} ${folder} OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
if(NOT printed STREQUAL expected)
  message(FATAL_ERROR "expected:\n${expected}\nprinted:\n${printed}")
endif()

execute_process(COMMAND ${program} ${folder}/missing RESULT_VARIABLE status ERROR_VARIABLE complaint)
if(NOT status EQUAL 1 OR NOT complaint MATCHES "missing")
  message(FATAL_ERROR "a missing folder gave status ${status} and '${complaint}'")
endif()
