find_path(SKUA_ASIO_INCLUDE_DIR asio/co_spawn.hpp)
if(NOT SKUA_ASIO_INCLUDE_DIR)
  message(STATUS "example-asio_echo is left out: it needs Asio")
  return()
endif()

skua_add_example(asio_echo main.cpp)
target_include_directories(example-asio_echo SYSTEM PRIVATE ${SKUA_ASIO_INCLUDE_DIR})
# Asio 1.22 does not detect the coroutines of Clang 19.
target_compile_definitions(example-asio_echo PRIVATE ASIO_HAS_CO_AWAIT ASIO_HAS_STD_COROUTINE)
skua_test_example(asio_echo example-asio_echo)
