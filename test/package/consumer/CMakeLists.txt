# An outside project. It asks for no C++ standard and no threads: skua::skua must bring both.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

set(build_type_before "${CMAKE_BUILD_TYPE}")

if(skua_url)
  include(FetchContent)
  FetchContent_Declare(skua GIT_REPOSITORY ${skua_url} GIT_TAG main)
  FetchContent_MakeAvailable(skua)
else()
  find_package(skua 0.1 REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE skua::skua)

get_target_property(type skua::skua TYPE)
if(expected_type AND NOT type STREQUAL expected_type)
  message(SEND_ERROR "skua is a ${type}, not a ${expected_type}")
endif()

if(NOT "${CMAKE_BUILD_TYPE}" STREQUAL "${build_type_before}")
  message(SEND_ERROR "skua changed the build type to ${CMAKE_BUILD_TYPE}")
endif()

foreach(property IN ITEMS COMPILE_OPTIONS INTERFACE_COMPILE_OPTIONS)
  get_target_property(flags skua::skua ${property})
  if(flags)
    message(SEND_ERROR "skua imposes its flags: ${flags}")
  endif()
endforeach()

foreach(option IN ITEMS BUILD_BENCH BUILD_EXAMPLES BUILD_TESTS BUILD_TOOLS INSTALL)
  if(SKUA_${option})
    message(SEND_ERROR "SKUA_${option} is on, though skua is embedded")
  endif()
endforeach()

if(DEFINED CPACK_GENERATOR OR EXISTS ${CMAKE_BINARY_DIR}/CPackConfig.cmake)
  message(SEND_ERROR "skua set up CPack, though it is embedded")
endif()
