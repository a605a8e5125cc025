# report ARGUMENT...: chart a saved benchmark result, or compare two (try --help)

run_report() {
  need_build_tools "${bench_packages[@]}"
  offer_taskflow
  configure bench >&2
  cmake --build "$root/build/bench" --parallel "$jobs" --target skua-bench-report >&2
  "$root/build/bench/bench/report/skua-bench-report" "$@"
}
