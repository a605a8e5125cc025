find_package(OpenSSL QUIET COMPONENTS Crypto)
if(NOT OpenSSL_FOUND)
  message(STATUS "example-hash_folder is left out: it needs OpenSSL")
  return()
endif()

skua_add_example(hash_folder main.cpp)
target_link_libraries(example-hash_folder PRIVATE OpenSSL::Crypto)

skua_test_example(hash_folder ${CMAKE_COMMAND}
  -D program=$<TARGET_FILE:example-hash_folder> -D folder=${CMAKE_CURRENT_BINARY_DIR}/files
  -P ${CMAKE_CURRENT_SOURCE_DIR}/test.cmake)
