# platform NAME [ARG...]: test on gcc-12, clang-19, portable, aarch64, windows or all

platforms=(gcc-12 clang-19 portable aarch64 windows)
mingw_packages=(g++-mingw-w64-x86-64-posix)
# clang-tidy reads the Windows code against these headers.
lint_packages+=("${mingw_packages[@]}")

# The further arguments go to ctest.
test_platform() {
  local packages=(libgtest-dev libasio-dev)
  case $1 in
    gcc-12) packages+=(g++-12) ;;
    clang-19) packages+=(clang-19) ;;
    aarch64) packages+=(googletest g++-aarch64-linux-gnu qemu-user) ;;
    windows) packages+=(googletest "${mingw_packages[@]}" wine wine64) ;;
  esac
  need_build_tools "${packages[@]}"
  configure "$1"
  (cd "$root" && cmake --build --preset "$1" --parallel "$jobs")
  if [[ $1 == windows ]]; then
    start_wine
  fi
  (cd "$root" && ctest --parallel "$jobs" --preset "$@")
}

# Wine's services start with its first program and keep that one's output open, which would make
# ctest wait for them. They end by themselves, a minute after the last program.
start_wine() {
  export WINEPREFIX=$root/build/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
  export LC_ALL=C.UTF-8 # Wine spells file names in the locale
  mkdir -p "$WINEPREFIX"
  wineserver -p60 &>"$root/build/wine.log" || say "Wine's server is running already"
  wineboot &>>"$root/build/wine.log"
}

run_platform() {
  if [[ ${1:-} == all ]]; then
    local name failed=()
    for name in "${platforms[@]}"; do
      "$BASH" "$root/tools/dev" platform "$name" "${@:2}" || failed+=("$name")
    done
    say "platforms that failed: ${failed[*]:-none}"
    ((${#failed[@]} == 0))
  elif [[ " ${platforms[*]} " == *" ${1:-} "* ]]; then
    test_platform "$@"
  else
    say "name a platform: ${platforms[*]} or all"
    exit 2
  fi
}
