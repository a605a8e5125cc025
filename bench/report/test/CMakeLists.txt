set(cases
  the_rows_that_skua_loses_come_first_and_worst_first
  sweeps_and_latency_have_their_figures
  only_differences_beyond_the_noise_are_marked
  a_comparison_warns_of_another_machine
  a_bad_file_gets_its_cause
  a_bom_or_crlf_changes_nothing
  names_stay_text
  figures_replace_only_the_marked_parts
  a_bad_marker_changes_no_file
  a_result_is_never_overwritten
  what_the_benchmark_saves_can_be_read)

find_program(SKUA_CHROMIUM NAMES chromium google-chrome DOC "The browser for the page tests")
if(SKUA_CHROMIUM)
  list(APPEND cases the_page_shows_every_chart_in_chromium)
else()
  message(STATUS "skua-bench-report: Chromium was not found, so its page is not tested in a browser")
endif()

foreach(case IN LISTS cases)
  add_test(NAME report.${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/report_test.sh
    ${case} $<TARGET_FILE:skua-bench-report> $<TARGET_FILE:skua-bench> ${SKUA_CHROMIUM})
  set_tests_properties(report.${case} PROPERTIES LABELS bench TIMEOUT 120)
endforeach()
