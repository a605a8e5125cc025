# fuzz DURATION: fuzz skua-prof's reader, rules and reports for that long (90s, 10m, 2h)

run_fuzz() {
  if [[ $# != 1 || ! $1 =~ ^([1-9][0-9]{0,5})([smh]?)$ ]]; then
    say "fuzz takes one duration, such as 90s, 10m or 2h"
    exit 2
  fi
  local seconds=${BASH_REMATCH[1]} folder=$root/build/fuzz prof=$root/tools/skua-prof
  case ${BASH_REMATCH[2]} in
    m) ((seconds *= 60)) ;;
    h) ((seconds *= 3600)) ;;
  esac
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
