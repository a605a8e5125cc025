# Finds GoogleTest, nlohmann-json and, as skua-test-asio, Asio if it is installed.

find_path(SKUA_ASIO_INCLUDE_DIR asio/co_spawn.hpp)
set(asio_include_dir ${SKUA_ASIO_INCLUDE_DIR})

if(CMAKE_CROSSCOMPILING)
  set(SKUA_GOOGLETEST_DIR /usr/src/googletest CACHE PATH "GoogleTest's source, for a cross build")
  set(BUILD_GMOCK OFF CACHE BOOL "")
  set(INSTALL_GTEST OFF CACHE BOOL "")
  add_subdirectory(${SKUA_GOOGLETEST_DIR} googletest EXCLUDE_FROM_ALL)

  # These two are only headers. They are reached through links, as the folder that holds them also
  # holds the build machine's C library.
  find_path(SKUA_JSON_INCLUDE_DIR nlohmann/json.hpp REQUIRED)
  set(links ${CMAKE_CURRENT_BINARY_DIR}/linked-headers)
  file(MAKE_DIRECTORY ${links})
  file(CREATE_LINK ${SKUA_JSON_INCLUDE_DIR}/nlohmann ${links}/nlohmann SYMBOLIC)
  add_library(nlohmann_json::nlohmann_json INTERFACE IMPORTED)
  target_include_directories(nlohmann_json::nlohmann_json INTERFACE ${links})
  if(SKUA_ASIO_INCLUDE_DIR)
    file(CREATE_LINK ${SKUA_ASIO_INCLUDE_DIR}/asio ${links}/asio SYMBOLIC)
    set(asio_include_dir ${links})
  endif()
else()
  find_package(GTest REQUIRED)
  find_package(nlohmann_json 3.10 REQUIRED)
endif()

if(SKUA_ASIO_INCLUDE_DIR)
  add_library(skua-test-asio INTERFACE)
  target_include_directories(skua-test-asio SYSTEM INTERFACE ${asio_include_dir})
  # Asio 1.22 does not know that Clang has standard coroutines.
  target_compile_definitions(skua-test-asio INTERFACE ASIO_HAS_CO_AWAIT ASIO_HAS_STD_COROUTINE)
  if(WIN32)
    # Asio warns unless it is told the version of Windows.
    target_compile_definitions(skua-test-asio INTERFACE _WIN32_WINNT=0x0A00)
  endif()
endif()
