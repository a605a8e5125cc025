#!/usr/bin/env bash
# Runs one case, which is a function here, in a folder of its own.
set -euo pipefail
name=$1 report=$2 bench=$3 browser=${4:-}
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source-path=SCRIPTDIR
source "$here/fixture.sh"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# has FILE TEXT: runs of spaces and line breaks count as one space.
has() { [[ $(tr -s ' \n' ' ' <"$1") == *"$2"* ]] || fail "no '$2' in: $(cat "$1")"; }
lacks() { ! grep -qF -- "$2" "$1" || fail "'$2' is in: $(cat "$1")"; }

# refuses MESSAGE ARGUMENT...
refuses() {
  local status=0
  "$report" "${@:2}" >out 2>err || status=$?
  [[ $status == 1 && ! -s out ]] || fail "status $status from ${*:2}"
  has err "$1"
}

the_rows_that_skua_loses_come_first_and_worst_first() {
  "$report" show result.json >out
  has out "Warning: skua failed in broken: wrong result"
  has out "pool: 8. Beyond the noise, skua leads in 2 and trails in 1."
  sed '/== Machine ==/q' out >first
  has first "Shortfall Row ns/task FAILED 5.00 classic - failed: wrong result broken \
µs/run 40.0 ±1% 20.0 ±5% onetbb 0.50x behind; misses >= 0.95x vs best n-queens \
ns/task 102 ±2% 100 ±2% onetbb 0.98x behind, not beyond the noise close \
ns/task 510 500 asio 0.98x behind, in few repetitions task-size/task_ns:1000 \
ns/task 10.0 ±5% 100 ±1% onetbb 10.0x behind openmp (5.00), not counted submit-1 Beyond"
  has out "Abacus Processor"
  has out "0.1.0 skua"
  lacks out result.json
}

sweeps_and_latency_have_their_figures() {
  "$report" show result.json >out
  has out "none measured classic 1.00 µs asio 100 ns skua"
  has out "classic µs/request 3.00 900 900 60.0 7.00 latency/load_percent:90"
  has out "20.0x 7.00 / 7.00 >= 1x vs best yes submit-1/workers:8"
}

# rows_to_compare FAST SLOW NOISY SLIGHT SINGLE DRIFTED DRIFTED_PEER
rows_to_compare() {
  local each figures peer
  for each in fast slow noisy slight single drifted; do
    row "$each" quick ns/task 1 '"workers":2'
    read -ra figures <<<"$1"
    pool skua "${figures[@]}"
    shift
  done
  read -ra figures <<<"$1"
  for peer in asio eigen; do
    pool "$peer" "${figures[@]}"
  done
}

only_differences_beyond_the_noise_are_marked() {
  rows_to_compare "20 21 22" "20 21 22" "10 20 30" "100 100 100" 10 "10 11 12" "50 51 52"
  row dropped quick ns/task 1 '"workers":2' && pool skua 1
  save before.json
  rows_to_compare "10 11 12" "40 42 44" "29 40 50" "104 104 104" 90 "20 22 24" "100 102 104"
  save after.json
  "$report" compare before.json after.json >out
  has out "-48% - BETTER fast"
  has out "+100% - WORSE slow"
  has out "+100% +100% moved with the others drifted"
  has out "1 better, 1 worse, 0 failed, 3 moved with the others, 2 within the noise, 1 with too \
few repetitions to tell, 1 in one run only"
  lacks out noisy
  lacks out Warning
  "$report" compare --all before.json after.json >out
  has out "+100% - within the noise noisy"
  refuses "no row and pool in common" compare before.json result.json
}

a_comparison_warns_of_another_machine() {
  one_of_each_kind && save other.json "Slide rule"
  sed 's/--full/--workers 8/' other.json >changed.json
  "$report" compare result.json changed.json -o page.html
  has page.html "differ in cpu_model: &#34;Abacus&#34; before, &#34;Slide rule&#34; after"
  has page.html "differ in arguments: &#34;--full&#34; before, &#34;--workers 8&#34; after"
}

a_bad_file_gets_its_cause() {
  refuses "missing.json: No such file" show missing.json
  refuses "Is a directory" show .
  : >bad.json
  refuses "bad.json: the file is empty" compare result.json bad.json
  head -c 3000 result.json >bad.json
  refuses "cut off" show bad.json
  echo '{"context": {}, "benchmarks": []}' >bad.json
  refuses "not a result of skua-bench" show bad.json
  iconv -t UTF-16 result.json >bad.json
  refuses "in UTF-8" show bad.json
  sed 's/"figure":9,/"figure":1e300,/' result.json >bad.json
  refuses "a number beyond" show bad.json
  refuses "larger than the limit of 64 MiB" show /dev/zero
}

a_bom_or_crlf_changes_nothing() {
  (printf '\xef\xbb\xbf' && sed $'s/$/\r/' result.json) >windows.json
  "$report" show result.json -o clean.html
  "$report" show windows.json -o windows.html
  cmp clean.html windows.html
}

marked() { printf '<!-- figures: %s -->\nstale\n<!-- end of figures -->\n' "$@"; }

names_stay_text() {
  local awkward='<b>&|[a](b)\u001b\u202e日本' workers
  for workers in 1 8; do
    row "..$awkward/workers:$workers" programs "$awkward" 1 "\"workers\":$workers"
    pool skua 2 && pool "$awkward" 1
  done
  save awkward.json "$awkward"
  marked programs pools-by-workers >page.md
  "$report" figures awkward.json page.md --images images
  "$report" show awkward.json -o page.html
  "$report" show awkward.json -o page.txt
  cat images/*.svg >charts
  has page.txt "$awkward"
  has page.md '\<b>\&\|\[a\](b)\\u001b\\u202e日本'
  for file in page.html charts; do
    has "$file" '&#60;b&#62;&#38;|[a](b)\u001b\u202e日本'
    lacks "$file" '<b>'
  done
  cat page.* charts >all
  lacks all $'\e'
}

figures_replace_only_the_marked_parts() {
  mkdir docs
  (echo "Before." && marked losses && echo "Between." && marked latency && echo "After.") >docs/page.md
  marked headline >README.md
  "$report" figures result.json docs/page.md README.md --images docs/images
  lacks docs/page.md stale
  has docs/page.md "Before. <!-- figures: losses --> **Rows that skua loses"
  has docs/page.md "| n-queens | µs/run | 40.0 ±1% | 20.0 ±5% onetbb | 0.50x |"
  has docs/page.md "<!-- end of figures --> Between. <!-- figures: latency -->"
  has docs/page.md "(images/bench-latency-by-load-percent.svg)"
  has docs/page.md "<!-- end of figures --> After."
  has README.md "(docs/images/bench-headline.svg)"
  has README.md "skips what the row times: openmp in submit-1 (5.00)."
  has docs/images/bench-headline.svg ">10.0x</text>"
  [[ ! -e docs/images/bench-programs.svg ]] || fail "a chart that no page shows was saved"
  cp docs/page.md first.md
  "$report" figures result.json docs/page.md --images docs/images
  cmp first.md docs/page.md

  # The markers in skua's own page must name sections that exist.
  cp "$here/../../../docs/benchmarks.md" docs
  "$report" figures result.json docs/benchmarks.md --images docs/images
}

a_bad_marker_changes_no_file() {
  marked headline >good.md
  marked nonsense >bad.md
  refuses 'bad.md: there is no section "nonsense"' figures result.json good.md bad.md --images images
  (echo '<!-- figures: losses -->' && marked latency) >bad.md
  refuses "a marker lacks its" figures result.json good.md bad.md --images images
  echo "Prose." >bad.md
  refuses "it has no line that starts with" figures result.json good.md bad.md --images images
  has good.md stale
  [[ ! -e images ]] || fail "charts were saved"
}

a_result_is_never_overwritten() {
  refuses "would overwrite the result" show result.json -o ./result.json
  has result.json skua_bench_format
  refuses "cannot write nowhere/page.html" show result.json -o nowhere/page.html
}

what_the_benchmark_saves_can_be_read() {
  "$bench" --smoke --benchmark_filter='^nested/' --benchmark_out=smoke.json
  "$report" show smoke.json >out
  has out "Warning: This was a smoke run"
  has out ">= 3x vs best"
  "$report" compare smoke.json smoke.json >out
  has out "0 better, 0 worse, 0 failed"
  marked headline >page.md
  refuses "is a smoke run" figures smoke.json page.md --images images
}

the_page_shows_every_chart_in_chromium() {
  "$report" show result.json -o page.html
  cp "$here/../../../tools/presentation/inspect.html" .
  local options=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update --allow-file-access-from-files)
  # Chromium does not start as root with its sandbox.
  if ((EUID == 0)); then
    options+=(--no-sandbox)
  fi
  "$browser" "${options[@]}" --user-data-dir=profile --dump-dom inspect.html >out
  has out '"styled":true,"outside":0'
  has out '"clipped":[],"spills":false,"spills_on_a_phone":false'
  # A shape for each pool in the legend, and one for each of its measurements.
  has out '"Efficiency by task size (higher is better)":8'
  has out '"p99 latency by load, in µs/request (lower is better)":6'
  has out '"n-queens: 0.50x against onetbb, from 0.44x to 0.56x"'
}

# Not in /tmp, which a browser from a snap cannot see.
folder=$(mktemp -d "$PWD/scratch.XXXXXX")
trap 'rm -rf "$folder"' EXIT
cd "$folder"
one_of_each_kind
save result.json
"$name"
