# package [-DNAME=VALUE...]: make a .deb and a .tar.gz in build/packages

run_package() {
  need_build_tools dpkg-dev file
  local folder=$root/build/package
  # Afresh, so that the options of an earlier run do not end up in this one's packages.
  rm -f "$folder/CMakeCache.txt"
  cmake -S "$root" --preset library -B "$folder" "$@"
  cmake --build "$folder" --parallel "$jobs"
  cpack --config "$folder/CPackConfig.cmake" -B "$root/build/packages"
  rm -rf "$root/build/packages/_CPack_Packages"
}
