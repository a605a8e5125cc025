#!/usr/bin/env bash
# Loads the server with wrk on each pool in turn, and prints one line per run.
# usage: load.sh PROGRAM PATH CONNECTIONS ROUNDS [SERVER_ARGUMENT...]
set -euo pipefail
# shellcheck source-path=SCRIPTDIR source=launch.sh
source "$(dirname "$0")/launch.sh"
(($# >= 4)) || fail "usage: PROGRAM PATH CONNECTIONS ROUNDS [SERVER_ARGUMENT...]"
program=$1

pools=(skua classic)
for ((round = 0; round < $4; ++round)); do
  for pool in "${pools[@]}"; do
    start "$pool" "${@:5}"
    wrk --threads 1 --connections "$3" --duration 2s --latency "http://127.0.0.1:$port$2" |
      awk -v pool="$pool" '
        $1 == "50%" { median = $2 }
        $1 == "99%" { tail = $2 }
        $1 == "Requests/sec:" { rate = $2 }
        /Socket errors|Non-2xx/ { errors = errors $0 }
        END { printf "%-8s %7.0f requests/s  p50 %9s  p99 %9s%s\n", pool, rate, median, tail, errors }'
    stop
  done
  pools=("${pools[1]}" "${pools[0]}")
done
