add_test(NAME docs_show_only_compiled_code COMMAND ${CMAKE_COMMAND}
  -D root=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/check_blocks.cmake)
set_tests_properties(docs_show_only_compiled_code PROPERTIES LABELS docs TIMEOUT ${test_time_limit})
