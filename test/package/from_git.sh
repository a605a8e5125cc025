#!/usr/bin/env bash
# Takes skua from a git URL through FetchContent, and has it fetch moodycamel from another.
set -euo pipefail
source_dir=$1 queue_dir=$2
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/outside.sh"

# Neither the user's settings nor a hook that runs this test may steer git.
unset "${!GIT_@}"
export GIT_CONFIG_GLOBAL=/dev/null

# A new repository, so that the test sees uncommitted changes and works in a source archive.
publish() {
  local name=$1
  mkdir "$name"
  cp -R "${@:2}" "$name"
  git -C "$name" init --quiet --initial-branch main
  git -C "$name" add .
  git -C "$name" -c user.name=test -c user.email=test@localhost commit --quiet --message "$name"
}

publish skua "$source_dir"/{CMakeLists.txt,cmake,include,src}
# Upstream has a CMakeLists.txt, which must not run.
echo 'message(FATAL_ERROR "the build of moodycamel was added")' >CMakeLists.txt
publish queue "$queue_dir/concurrentqueue.h" CMakeLists.txt

# The false root hides the system's copy of moodycamel.
build_consumer -DCMAKE_UNITY_BUILD=ON -Dskua_url="file://$outside/skua" \
  -DCMAKE_FIND_ROOT_PATH="$outside/consumer" -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY \
  -DSKUA_CONCURRENTQUEUE_REPOSITORY="file://$outside/queue" \
  -DSKUA_CONCURRENTQUEUE_TAG="$(git -C queue rev-parse HEAD)"
[[ -f built/_deps/skua_concurrentqueue-src/concurrentqueue.h ]] || fail "moodycamel was not fetched"
built/consumer
