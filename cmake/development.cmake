# Settings for work on skua itself. A project that embeds skua gets none of them.

if(PROJECT_IS_TOP_LEVEL)
  option(SKUA_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)
  option(SKUA_UNITY_LIBRARY "Compile each folder of the library as one file" OFF)
  set(SKUA_SANITIZE "" CACHE STRING "Sanitizers for all targets, as -fsanitize takes them")

  get_property(skua_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(NOT CMAKE_BUILD_TYPE AND NOT skua_multi_config)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
  endif()

  if(NOT DEFINED CMAKE_CXX_STANDARD)
    set(CMAKE_CXX_STANDARD 23)
  endif()
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

  if(SKUA_SANITIZE)
    add_compile_options(
      -fsanitize=${SKUA_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${SKUA_SANITIZE})
  endif()
endif()

function(skua_warnings target)
  if(skua_IS_TOP_LEVEL AND NOT MSVC)
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wconversion $<$<BOOL:${SKUA_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

# The standard headers take most of the time to compile and to lint, and this reads them once. The
# further arguments are the targets.
function(skua_as_one_file enabled)
  set_target_properties(${ARGN} PROPERTIES
    UNITY_BUILD ${enabled}
    UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# In a unity build, each folder of src/ becomes one file.
function(skua_unite_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src OUTPUT_VARIABLE path)
    string(REGEX MATCH "^[^/]+" folder ${path})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
  # Clang's analyzer looks into included sources only from a file with this name.
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD_MODE GROUP
    UNITY_BUILD_FILENAME_PREFIX UnifiedSource_)
  if(SKUA_UNITY_LIBRARY)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
    configure_file(src/.clang-tidy CMakeFiles/${target}.dir/.clang-tidy COPYONLY)
  endif()
endfunction()

# Adds each folder that matches the pattern and has a CMakeLists.txt.
function(skua_add_projects pattern)
  file(GLOB lists CONFIGURE_DEPENDS ${pattern}/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
