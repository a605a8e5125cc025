#!/bin/sh
# Installs a build and then moves the result, which breaks any absolute path in it.
set -eu
cmake=$1 build=$2 prefix=$3

rm -rf "$prefix" "$prefix.before"
"$cmake" --install "$build" --prefix "$prefix.before"
mv "$prefix.before" "$prefix"
