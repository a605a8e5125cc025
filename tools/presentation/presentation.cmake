# Charts, pages, tables and files, for skua-prof and the benchmark's report. Either may be built
# without the other, so each includes this.
include_guard(GLOBAL)

file(GLOB_RECURSE presentation_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(skua-presentation STATIC ${presentation_sources})
target_compile_features(skua-presentation PUBLIC cxx_std_23)
target_include_directories(skua-presentation PUBLIC ${CMAKE_CURRENT_LIST_DIR})
skua_warnings(skua-presentation)
skua_as_one_file(ON skua-presentation)
