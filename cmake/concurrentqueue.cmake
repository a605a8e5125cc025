# Sets skua_concurrentqueue_dir to the folder that holds moodycamel's concurrentqueue.h.

# Debian's layout; that of vcpkg, Conan and upstream's install; upstream's with its include prefix.
find_path(SKUA_CONCURRENTQUEUE_DIR concurrentqueue.h
  PATH_SUFFIXES concurrentqueue moodycamel concurrentqueue/moodycamel
  DOC "The folder that holds moodycamel's concurrentqueue.h")

if(SKUA_CONCURRENTQUEUE_DIR)
  set(skua_concurrentqueue_dir ${SKUA_CONCURRENTQUEUE_DIR})
else()
  message(STATUS "skua: moodycamel's concurrentqueue.h is not installed, so fetching it")
  set(SKUA_CONCURRENTQUEUE_REPOSITORY https://github.com/cameron314/concurrentqueue.git
    CACHE STRING "The git repository from which moodycamel is fetched")
  set(SKUA_CONCURRENTQUEUE_TAG 9afb99746f0f5fc94ac8aef737053ae0481ba8d1 # v1.0.5
    CACHE STRING "The commit or tag of moodycamel to fetch")
  include(FetchContent)
  FetchContent_Declare(skua_concurrentqueue
    GIT_REPOSITORY ${SKUA_CONCURRENTQUEUE_REPOSITORY}
    GIT_TAG ${SKUA_CONCURRENTQUEUE_TAG}
    # No such folder exists, which keeps upstream's targets and install rules out of the build.
    SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(skua_concurrentqueue)
  set(skua_concurrentqueue_dir ${skua_concurrentqueue_SOURCE_DIR})
endif()
