# Builds and runs consumer/, an outside project, in each way that it can take skua. The scripts work
# in a temporary folder. To be quick, these are unity builds, with no optimisation.

if(SKUA_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

function(add_package_test name)
  add_test(NAME package.${name} COMMAND ${ARGN})
  set_tests_properties(package.${name} PROPERTIES LABELS package TIMEOUT 600 ENVIRONMENT
    "CXX=${CMAKE_CXX_COMPILER};CMAKE=${CMAKE_COMMAND};CPACK=${CMAKE_CPACK_COMMAND};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endfunction()

# FetchContent ends in add_subdirectory, so this covers both.
add_package_test(from_git
  ${CMAKE_CURRENT_SOURCE_DIR}/from_git.sh ${PROJECT_SOURCE_DIR} ${skua_concurrentqueue_dir})

set(formats tar.gz)
if(SKUA_DPKG_SHLIBDEPS)
  list(APPEND formats deb)
endif()

get_target_property(built_type skua TYPE)
foreach(linkage IN ITEMS static shared)
  string(TOUPPER ${linkage}_LIBRARY type)
  if(PROJECT_IS_TOP_LEVEL AND SKUA_INSTALL AND SKUA_BUILD_TOOLS AND type STREQUAL built_type)
    set(build ${PROJECT_BINARY_DIR})
  else()
    set(build ${CMAKE_CURRENT_BINARY_DIR}/${linkage})
    string(COMPARE EQUAL ${linkage} shared is_shared)
    add_package_test(${linkage}.build ${CMAKE_CTEST_COMMAND}
      --build-and-test ${PROJECT_SOURCE_DIR} ${build}
      --build-generator ${CMAKE_GENERATOR} --build-noclean --build-options
      -DBUILD_SHARED_LIBS=${is_shared} -DCMAKE_BUILD_TYPE=None -DCMAKE_UNITY_BUILD=ON
      -DSKUA_CONCURRENTQUEUE_DIR=${skua_concurrentqueue_dir}
      -DSKUA_BUILD_BENCH=OFF -DSKUA_BUILD_EXAMPLES=OFF -DSKUA_BUILD_TESTS=OFF)
    set_tests_properties(package.${linkage}.build PROPERTIES FIXTURES_SETUP ${linkage}_built)
  endif()

  foreach(format IN LISTS formats)
    add_package_test(${linkage}.from_${format}
      ${CMAKE_CURRENT_SOURCE_DIR}/from_package.sh ${build} ${format} ${type})
    # cpack writes a manifest into the build.
    set_tests_properties(package.${linkage}.from_${format} PROPERTIES
      FIXTURES_REQUIRED ${linkage}_built RESOURCE_LOCK ${linkage}_build)
  endforeach()
endforeach()

# Never built here: it gives clang-tidy and editors a compile command for the consumer.
add_library(skua-consumer OBJECT EXCLUDE_FROM_ALL consumer/main.cpp)
target_link_libraries(skua-consumer PRIVATE skua::skua)
skua_warnings(skua-consumer)
