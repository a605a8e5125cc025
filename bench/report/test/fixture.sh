# shellcheck shell=bash
# Writes results in skua-bench's format, with made-up figures whose outcomes are plain.

rows=() repetitions=()

# row NAME SUITE UNIT TARGET PARAMETERS [BYSTANDER]
row() {
  row_name=$1
  local described="{\"name\":\"$1\",\"workload\":\"${1%%/*}\",\"suite\":\"$2\",\"about\":\"Work\",\
\"unit\":\"$3\",\"goal\":{\"rule\":\"times_faster_than_best\",\"value\":$4},\
\"parameters\":{$5},\"bystanders\":[${6:+\"$6\"}]}"
  described=${described//\\/\\\\}
  rows+=("${described//\"/\\\"}")
}

# pool NAME FIGURE...: a repetition of the last row for each figure. "error" is one that failed.
pool() {
  local figure values
  for figure in "${@:2}"; do
    values="\"figure\":$figure,\"cpu\":7,\"p50\":3,\"p99\":$figure,\"p999\":900,\"stall\":60"
    if [[ $figure == error ]]; then
      values='"error_message":"wrong result"'
    fi
    repetitions+=("{\"name\":\"work/$1/\",\"run_type\":\"iteration\",\"label\":\"$row_name\",$values}")
  done
}

# save FILE [PROCESSOR]
save() {
  local IFS=,
  cat >"$1" <<END
{"context": {"skua_bench_format": "1", "cpu_model": "${2:-Abacus}", "usable_cpus": "2",
  "build_type": "Release", "mode": "full", "arguments": "--benchmark_out=$1 --full",
  "version.skua": "0.1.0", "rows": "[${rows[*]}]"},
 "benchmarks": [${repetitions[*]}]}
END
  rows=() repetitions=()
}

one_of_each_kind() {
  row submit-1 quick ns/task 5 '"workers":2' openmp
  pool skua 9 10 11 && pool classic 190 200 210 && pool onetbb 98 100 102 && pool openmp 4 5 6
  row submit-1/workers:8 quick ns/task 1 '"workers":8'
  pool skua 19 20 21 && pool classic 390 400 410
  row close quick ns/task 0.95 '"workers":2'
  pool skua 98 102 106 && pool onetbb 96 100 104
  row n-queens programs us/run 0.95 '"workers":2'
  pool skua 39 40 41 && pool onetbb 18 20 22 && pool serial 1
  row broken quick ns/task 2 '"workers":2'
  pool skua error && pool classic 5
  row task-size/task_ns:100 sweeps ns/task 0.95 '"workers":2,"task_ns":100'
  pool skua 55 && pool classic 500
  row task-size/task_ns:1000 sweeps ns/task 0.95 '"workers":2,"task_ns":1000'
  pool skua 510 && pool classic 1000 && pool asio 500
  for load in 10 90; do
    row "latency/load_percent:$load" latency us/request 0.95 "\"workers\":2,\"load_percent\":$load"
    pool skua "$load" && pool classic "${load}0"
  done
}
