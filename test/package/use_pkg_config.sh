#!/bin/sh
# Builds and runs the consumer with nothing but a compiler and pkg-config.
set -eu
compiler=$1 libdir=$2 program=$3

flags=$(PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$libdir/pkgconfig pkg-config --cflags --libs skua)
# pkg-config escapes the spaces in a path for the shell.
eval "set -- $flags"
"$compiler" -std=c++20 "$(dirname "$0")/consumer/main.cpp" "$@" -o "$program"
LD_LIBRARY_PATH=$libdir "$program"
