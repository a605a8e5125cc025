# shellcheck shell=bash
# Starts and stops the server, for the scripts beside this one. They set `program` to its path.

fail() {
  echo "${BASH_SOURCE[-1]}: $*" >&2
  exit 1
}

# usage: start skua|classic [ARGUMENT...]. Sets `server` to the process and `port` to its port.
start() {
  local arguments=("${@:2}") line
  if [[ $1 == classic ]]; then
    arguments+=(--classic)
  fi
  coproc { exec "${program:?}" --port 0 "${arguments[@]}"; }
  server=$!
  trap 'kill -KILL "$server"' EXIT
  read -r line <&"${COPROC[0]}" || fail "the server did not start"
  port=${line##*:}
  [[ $line == "listening on http://127.0.0.1:$port" ]] || fail "the server said '$line'"
}

interrupt() { kill -INT "$server"; }

await_exit() {
  local status=0
  wait "$server" || status=$?
  trap - EXIT
  ((status == 0)) || fail "the server exited with $status"
}

stop() {
  interrupt
  await_exit
}
