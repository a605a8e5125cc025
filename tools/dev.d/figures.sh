# figures [RESULT.json]: rewrite the docs' figures and charts, from a full run or a saved one

run_figures() {
  if (($# > 1)); then
    say "figures takes one saved result at most"
    exit 2
  fi
  local folder=$root/build/figures documents
  local result=${1:-$folder/result.json}
  mkdir -p "$folder"
  if (($# == 0)); then
    run_bench --full --benchmark_out="$result"
  fi
  mapfile -t documents < <(grep -l '^<!-- figures: ' "$root/README.md" "$root"/docs/*.md)
  run_report figures "$result" "${documents[@]}" --images "$root/docs/images"
  run_report show "$result" -o "$folder/report.html"
  say "rewrote ${documents[*]#"$root/"}; the whole report is build/figures/report.html"
}
