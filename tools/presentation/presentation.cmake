# Charts, pages, tables and files, for skua-prof and the benchmark's report. Either may be built
# without the other, so each includes this.
include_guard(GLOBAL)

# The standard headers take most of the time to compile and to lint, so they are read once.
function(skua_compile_as_one target)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON
    UNITY_BUILD_BATCH_SIZE 0
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

file(GLOB_RECURSE presentation_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(skua-presentation STATIC ${presentation_sources})
target_compile_features(skua-presentation PUBLIC cxx_std_20)
target_include_directories(skua-presentation PUBLIC ${CMAKE_CURRENT_LIST_DIR})
skua_warnings(skua-presentation)
skua_compile_as_one(skua-presentation)

# GCC 12 sees an overlap in `"text" + std::string` where there is none (GCC bug 105329).
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  target_compile_options(skua-presentation PUBLIC -Wno-restrict)
endif()
