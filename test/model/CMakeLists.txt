# Relacy aborts under Clang, and checks more than a sanitizer could.
if(SKUA_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  return()
endif()

find_path(SKUA_RELACY_DIR relacy/relacy.hpp REQUIRED)

file(GLOB model_sources CONFIGURE_DEPENDS *.cpp)
add_executable(skua-model ${model_sources})
target_compile_definitions(skua-model PRIVATE SKUA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_features(skua-model PRIVATE cxx_std_23)
target_include_directories(skua-model PRIVATE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_include_directories(skua-model SYSTEM PRIVATE ${SKUA_RELACY_DIR})
# A fortified longjmp refuses to jump between Relacy's stacks. Beyond -O1, the compiler takes more
# time than it saves.
target_compile_options(skua-model PRIVATE -U_FORTIFY_SOURCE -O1)
skua_warnings(skua-model)

foreach(part capacity crew deque future gate lifecycle seclusion sleep strand)
  foreach(claim holds_with_heavy_fence holds_with_full_fences fails_when_weakened)
    add_test(NAME ${part}_model.${claim} COMMAND skua-model ${part} ${claim})
    set_tests_properties(${part}_model.${claim} PROPERTIES LABELS model TIMEOUT ${test_time_limit})
  endforeach()
endforeach()

add_test(NAME weakening_finds_each_planted_fault COMMAND skua-model faulty fails_when_weakened)
set_tests_properties(weakening_finds_each_planted_fault PROPERTIES
  LABELS model TIMEOUT ${test_time_limit} PASS_REGULAR_EXPRESSION "\n7 caught, 1 argued, 3 wrong")
