# shellcheck shell=bash
# Moves to a temporary folder that holds a copy of consumer/. The space in its name is a test too.
set -euo pipefail

outside=$(mktemp -d "${TMPDIR:-/tmp}/skua package.XXXXXX")
trap 'rm -rf "$outside"' EXIT
cp -R "$(dirname "$0")/consumer" "$outside"
cd "$outside"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Leaves the program in built/consumer. The arguments go to CMake.
build_consumer() {
  "$CMAKE" -S consumer -B built "$@"
  "$CMAKE" --build built
}
