#!/usr/bin/env bash
# Packs a build and unpacks it where it was never meant to be, which breaks any absolute path in it.
# Then builds the consumer on it, and profiles that with the package's skua-prof.
set -euo pipefail
build=$1 format=$2 library_type=$3
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/outside.sh"

prefix=$outside/unpacked
pack() { "$CPACK" --config "$build/CPackConfig.cmake" -G "$1" -B "$outside/packed"; }

take_archive_with_cmake() {
  pack TGZ
  tar -x -f packed/skua-*.tar.gz --strip-components 1 -C "$prefix"
  build_consumer -DCMAKE_PREFIX_PATH="$prefix" -Dexpected_type="$library_type"
  grep -qF "skua_DIR:PATH=$prefix/" built/CMakeCache.txt || fail "CMake found another skua"
}

take_deb_with_pkg_config() {
  pack DEB
  local depends libdir flags
  depends=$(dpkg-deb --field packed/skua_*.deb Depends)
  [[ $depends == *libc6*libstdc++6* ]] || fail "the package depends on '$depends'"
  dpkg-deb --extract packed/skua_*.deb "$prefix"
  prefix+=/usr

  libdir=$(dirname "$(find "$prefix" -name pkgconfig)")
  flags=$(PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$libdir/pkgconfig pkg-config --cflags --libs skua)
  # pkg-config escapes the spaces in a path for the shell.
  eval "flags=($flags)"
  mkdir built
  "$CXX" -std=c++20 consumer/main.cpp "${flags[@]}" -Wl,-rpath,"$libdir" -o built/consumer
}

mkdir "$prefix"
case $format in
  tar.gz) take_archive_with_cmake ;;
  deb) take_deb_with_pkg_config ;;
esac

grep -q "MIT License" "$prefix/share/doc/skua/LICENSE" || fail "skua's licence is missing"
grep -q "Cameron Desrochers" "$prefix"/share/doc/skua/* || fail "moodycamel's credit is missing"
if [[ $library_type == SHARED_LIBRARY ]]; then
  [[ $(ldd built/consumer) == *"=> $prefix/"*libskua.so* ]] || fail "it does not load the library"
fi

built/consumer
"$prefix/bin/skua-prof" run -o consumer.json -- built/consumer
"$prefix/bin/skua-prof" report consumer.json >report.txt
grep -q "main.cpp:" report.txt || fail "the report names none of the consumer's tasks"
