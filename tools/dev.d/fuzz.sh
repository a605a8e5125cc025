# fuzz DURATION: fuzz skua-prof's reader, rules and reports for that long (90s, 10m, 2h)

run_fuzz() {
  local seconds folder=$root/build/fuzz prof=$root/tools/skua-prof
  seconds=$(seconds_in "$*")
  need_build_tools "${sanitizer_packages[@]}"
  cmake -S "$root" --preset asan -B "$folder" \
    -DSKUA_SANITIZE=fuzzer-no-link,address,undefined,float-cast-overflow
  cmake --build "$folder" --parallel "$jobs" --target skua-prof-fuzz
  mkdir -p "$folder/corpus"
  cp "$prof"/test/*.json "$prof"/test/found/* "$prof"/diagnosis/test/recordings/* "$folder/corpus"
  "$folder/tools/skua-prof/test/skua-prof-fuzz" "$folder/corpus" -artifact_prefix="$folder/" \
    -max_total_time="$seconds" -timeout=20 -rss_limit_mb=1024 -malloc_limit_mb=256 \
    -max_len=65536 -print_final_stats=1
}
