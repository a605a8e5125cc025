function(add_docs_test name script root)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -D root=${root} -P ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  set_tests_properties(${name} PROPERTIES LABELS docs TIMEOUT ${test_time_limit})
endfunction()

add_docs_test(docs_show_only_compiled_code check_blocks.cmake ${PROJECT_SOURCE_DIR})
add_docs_test(docs_cover_each_public_header check_reference.cmake ${PROJECT_SOURCE_DIR})
add_docs_test(docs_links_resolve check_links.cmake ${PROJECT_SOURCE_DIR})

add_docs_test(docs_link_check_reports_broken_links check_links.cmake ${CMAKE_CURRENT_SOURCE_DIR}/broken)
set_tests_properties(docs_link_check_reports_broken_links PROPERTIES
  PASS_REGULAR_EXPRESSION "file: absent.md.*heading: #ab-twice-2.*heading: README.md#comment"
  FAIL_REGULAR_EXPRESSION "no such.*no such.*no such.*no such")
