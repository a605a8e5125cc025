# bench [ARGUMENT...]: compare skua with the classic pool and its peers (try --help)

# Debian has no Taskflow. Without it the benchmark only has one peer fewer.
offer_taskflow() {
  local prefix=$root/build/taskflow
  if [[ ! -d $prefix/include/taskflow ]] && has micromamba; then
    say "installing Taskflow from conda-forge into build/taskflow"
    if ! micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge taskflow=4.0; then
      say "could not install Taskflow; going on without it"
      rm -rf "$prefix"
    fi
  fi
  export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$prefix
}

run_bench() {
  need_build_tools "${bench_packages[@]}"
  offer_taskflow
  # Standard output is left to the benchmark, so that its results can be piped.
  build bench >&2
  "$root/build/bench/bench/skua-bench" "$@"
}
