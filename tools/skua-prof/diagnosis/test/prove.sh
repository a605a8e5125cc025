#!/usr/bin/env bash
# Runs the proof programs on an otherwise idle machine with at least two CPUs. Needs jq.
#   prove.sh BUILD count RUNS [CAUSE...]   how often each fault and its twin are diagnosed rightly
#   prove.sh BUILD record [PROGRAM...]     replace the recordings that the tests read
set -euo pipefail

prof=${1:?the build folder}/tools/skua-prof/skua-prof
proof=$1/tools/skua-prof/diagnosis/test/skua-proof
recordings=$(dirname "$0")/recordings
causes=(tasks_too_small producer_bound blocked_workers lock_contention imbalance oversubscription
  wake_storm queue_contention overload)
ordinary=(idle_pool short_run light_server recursion parallel_loop batch background)
declare -A sites=([tasks_too_small]=item [producer_bound]=record [lock_contention]=ledger
  [blocked_workers]='programs.cpp:[0-9]+' [imbalance]=tile [wake_storm]=ping
  [queue_contention]=request [overload]=request)
latest=$(mktemp)
trap 'rm -f "$latest"' EXIT

run() { SKUA_PROFILE=$latest taskset -c 0,1 "$proof" "$@"; }
is_cause() { [[ " ${causes[*]} " == *" $1 "* ]]; }

# Prints in how many runs the findings, as "CAUSE SITE;CAUSE SITE;", match the pattern.
matches() {
  local runs=$1 pattern=$2 right=0 tries found
  for ((tries = 0; tries < runs; ++tries)); do
    run "${@:3}"
    found=$("$prof" report "$latest" --format json | jq -j '.findings[] | "\(.cause) \(.site);"')
    if [[ $found =~ $pattern ]]; then
      right=$((right + 1))
    else
      echo "${*:3}: ${found:-no findings}" >&2
    fi
  done
  echo "$right/$runs"
}

count() {
  if is_cause "$2"; then
    echo "$2: fault $(matches "$1" "^$2 ${sites[$2]:-};" "$2"), twin $(matches "$1" '^$' "$2" twin)"
  else
    echo "$2: $(matches "$1" '^$' "$2")"
  fi
}

# To keep them small: no trace events, no samples by worker, and every fourth sample, which is what
# the recorder itself keeps of a longer run.
keep() {
  local thin='.pools[].samples |= [.[range(0; length - 1; 4)], last | .workers = []]'
  jq -c ".skua | $thin | ${2:-.} | {skua: ., traceEvents: []}" \
    "$latest" >"$recordings/$1.json"
}

# Setting a quota takes root. So a rival takes half of the CPU time instead, and the cgroup's figures
# are filled in as a quota of one CPU would leave them.
record_throttling() {
  local quota='.cgroup = {quota_cpus: 1, periods: (.duration_ns / 1e8 | ceil)} | .cgroup +='
  taskset -c 0,1 "$proof" cpu_throttling &
  run cpu_throttling
  wait
  keep cpu_throttling "$quota {throttled_periods: .cgroup.periods, throttled_ns: .duration_ns}"
  run cpu_throttling twin
  keep cpu_throttling.twin "$quota {throttled_periods: 0, throttled_ns: 0}"
}

record() {
  if [[ $1 == cpu_throttling ]]; then
    record_throttling
    return
  fi
  run "$1"
  keep "$1"
  if is_cause "$1"; then
    run "$1" twin
    keep "$1.twin"
  fi
}

case ${2:-} in
  count) action=(count "${3:?the number of runs}") chosen=("${@:4}") all=() ;;
  record) action=(record) chosen=("${@:3}") all=(cpu_throttling no_spares) ;;
  *)
    echo "usage: prove.sh BUILD count RUNS [CAUSE...] | prove.sh BUILD record [PROGRAM...]" >&2
    exit 2
    ;;
esac
if ((${#chosen[@]} == 0)); then
  chosen=("${all[@]}" "${causes[@]}" "${ordinary[@]}")
fi
for name in "${chosen[@]}"; do
  "${action[@]}" "$name"
done
