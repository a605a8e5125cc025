# Builds and runs consumer/, an outside project, in each way that it can take skua.
# No build type is set, so these builds are unoptimised and quick.

if(SKUA_SANITIZE OR CMAKE_CROSSCOMPILING OR NOT UNIX)
  return()
endif()

include(GNUInstallDirs)

set(consumer ${CMAKE_CURRENT_SOURCE_DIR}/consumer)
set(compiler -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER})
set(local_queue -DSKUA_CONCURRENTQUEUE_DIR=${skua_concurrentqueue_dir})

function(add_package_test name)
  add_test(NAME package.${name} COMMAND ${ARGN})
  set_tests_properties(package.${name} PROPERTIES LABELS package TIMEOUT 600)
endfunction()

function(add_build_test name source)
  add_package_test(${name} ${CMAKE_CTEST_COMMAND}
    --build-and-test ${source} ${CMAKE_CURRENT_BINARY_DIR}/${name}
    --build-generator ${CMAKE_GENERATOR} --build-noclean --build-options ${compiler} ${ARGN})
endfunction()

function(add_consumer_test name way)
  add_build_test(${name} ${consumer} -Dway=${way} ${ARGN} --test-command consumer)
endfunction()

add_consumer_test(add_subdirectory add_subdirectory
  -Dskua_source=${PROJECT_SOURCE_DIR} ${local_queue})

# This one also hides the system's headers, so skua takes moodycamel through FetchContent. A local
# folder stands in for the download.
add_consumer_test(fetch_content fetch_content -Dskua_source=${PROJECT_SOURCE_DIR}
  -DCMAKE_FIND_ROOT_PATH=${consumer} -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY
  -DFETCHCONTENT_SOURCE_DIR_SKUA_CONCURRENTQUEUE=${skua_concurrentqueue_dir})

get_target_property(built_type skua TYPE)
foreach(linkage IN ITEMS static shared)
  string(TOUPPER ${linkage}_LIBRARY type)
  if(SKUA_INSTALL AND type STREQUAL built_type)
    set(build ${PROJECT_BINARY_DIR})
  else()
    set(build ${CMAKE_CURRENT_BINARY_DIR}/${linkage}.build)
    string(COMPARE EQUAL ${linkage} shared is_shared)
    add_build_test(${linkage}.build ${PROJECT_SOURCE_DIR} ${local_queue}
      -DBUILD_SHARED_LIBS=${is_shared} -DCMAKE_BUILD_TYPE=None
      -DCMAKE_INSTALL_LIBDIR:PATH=${CMAKE_INSTALL_LIBDIR}
      -DSKUA_BUILD_BENCH=OFF -DSKUA_BUILD_EXAMPLES=OFF -DSKUA_BUILD_TESTS=OFF -DSKUA_BUILD_TOOLS=OFF)
    set_tests_properties(package.${linkage}.build PROPERTIES FIXTURES_SETUP ${linkage}_built)
  endif()

  set(prefix ${CMAKE_CURRENT_BINARY_DIR}/${linkage}.prefix)
  add_package_test(${linkage}.install
    ${CMAKE_CURRENT_SOURCE_DIR}/install_and_move.sh ${CMAKE_COMMAND} ${build} ${prefix})
  set_tests_properties(package.${linkage}.install PROPERTIES
    FIXTURES_REQUIRED ${linkage}_built FIXTURES_SETUP ${linkage}_installed)

  add_consumer_test(${linkage}.find_package find_package
    -DCMAKE_PREFIX_PATH=${prefix} -Dexpected_type=${type})
  add_package_test(${linkage}.pkg_config ${CMAKE_CURRENT_SOURCE_DIR}/use_pkg_config.sh
    ${CMAKE_CXX_COMPILER} ${prefix}/${CMAKE_INSTALL_LIBDIR} ./${linkage}.pkg_config)
  set_tests_properties(package.${linkage}.find_package package.${linkage}.pkg_config PROPERTIES
    FIXTURES_REQUIRED ${linkage}_installed)
endforeach()

# Never built here: it gives clang-tidy and editors a compile command for the consumer.
add_library(skua-consumer OBJECT EXCLUDE_FROM_ALL consumer/main.cpp)
target_link_libraries(skua-consumer PRIVATE skua::skua)
skua_warnings(skua-consumer)
