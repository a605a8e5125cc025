# skua-prof starts programs the POSIX way. It has one thread, so ThreadSanitizer would find nothing.
if(NOT UNIX OR SKUA_SANITIZE STREQUAL "thread")
  return()
endif()

# Someone who wants only the library gets it without these. The tests must not go missing unseen.
if(SKUA_BUILD_TESTS)
  set(required REQUIRED)
endif()
find_package(CLI11 2 QUIET ${required})
find_package(nlohmann_json 3.10 QUIET ${required})
if(NOT CLI11_FOUND OR NOT nlohmann_json_FOUND)
  message(WARNING "skua-prof is left out: it needs CLI11 2 and nlohmann-json 3.10 "
    "(on Debian, libcli11-dev and nlohmann-json3-dev). -DSKUA_BUILD_TOOLS=OFF silences this.")
  return()
endif()

if(SKUA_SANITIZE AND NOT SKUA_SANITIZE MATCHES "fuzzer")
  add_compile_options(-O0)  # its tests run for less time than optimising takes
endif()

include(../presentation/presentation.cmake)

file(GLOB core_sources CONFIGURE_DEPENDS *.cpp diagnosis/*.cpp report/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(skua-prof-core STATIC ${core_sources})
target_include_directories(skua-prof-core PUBLIC .)
target_link_libraries(skua-prof-core PUBLIC skua-presentation PRIVATE nlohmann_json::nlohmann_json)
skua_warnings(skua-prof-core)
skua_as_one_file(ON skua-prof-core)

add_executable(skua-prof main.cpp)
target_compile_definitions(skua-prof PRIVATE SKUA_VERSION="${PROJECT_VERSION}")
target_link_libraries(skua-prof PRIVATE skua-prof-core CLI11::CLI11)
skua_warnings(skua-prof)
if(SKUA_INSTALL)
  install(TARGETS skua-prof)
endif()

if(SKUA_BUILD_TESTS)
  skua_add_projects(diagnosis/test)
  skua_add_projects(test)
endif()
