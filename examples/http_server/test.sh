#!/usr/bin/env bash
# Drives the server over loopback sockets. usage: test.sh PROGRAM skua|classic BEHAVIOUR
set -euo pipefail
program=$1
pool=$2
# shellcheck source-path=SCRIPTDIR source=launch.sh
source "$(dirname "$0")/launch.sh"

# A slow machine must not end a request that a test is holding open.
patient=(--timeout 3600)

# usage: send NAME REQUEST [HEADER...]. Puts the new connection's descriptor in the variable NAME.
send() {
  local socket
  exec {socket}<>"/dev/tcp/127.0.0.1/$port"
  printf '%s\r\n' "$2 HTTP/1.1" "Host: 127.0.0.1" "${@:3}" "" >&"$socket"
  printf -v "$1" %s "$socket"
}

# Prints a response's status, and skips its headers.
status_from() {
  local status line
  read -r _ status _ <&"$1"
  while read -r line <&"$1" && [[ $line != $'\r' ]]; do :; done
  echo "$status"
}

answer_from() { echo "$(status_from "$1") $(cat <&"$1")"; }

get() {
  local connection
  send connection "GET $1"
  answer_from "$connection"
}

expect() { [[ $1 == "$2" ]] || fail "line ${BASH_LINENO[0]}: got '$1', expected '$2'"; }

# "100 Continue" shows that a worker is inside the request, where it stays until the body comes.
held=
hold_a_worker() {
  send held "POST /echo" "Content-Length: 4" "Expect: 100-continue"
  expect "$(status_from "$held")" 100
}

release_the_worker() {
  printf ping >&"$held"
  expect "$(answer_from "$held")" "200 ping"
}

# The refusal shows that the connection before it is in the pool's queue.
queued=
fill_a_shedding_server() {
  start "$pool" "${patient[@]}" --threads 1 --capacity 1 --shed
  hold_a_worker
  send queued "GET /"
  expect "$(get /)" "503 busy"
}

# The argument is the answer that the server goes on giving until it has seen the signal.
interrupt_and_see_it_refuse() {
  local answer
  interrupt
  while answer=$(get /) && [[ $answer == "$1" ]]; do :; done
  expect "$answer" "503 stopping"
}

serves_each_route() {
  start "$pool" "${patient[@]}"
  hold_a_worker
  expect "$(get /)" "200 hello"
  expect "$(get /primes/0)" "200 0"
  expect "$(get /primes/100000)" "200 9592"
  expect "$(get /primes/99999999999999999999)" "404 "
  release_the_worker
  stop
}

pushes_back_when_full() {
  start "$pool" "${patient[@]}" --threads 1 --capacity 1
  hold_a_worker
  local connection waiting=()
  for _ in {1..20}; do
    send connection "GET /"
    waiting+=("$connection")
  done
  if read -r -t 0.2 _ <&"${waiting[1]}"; then
    fail "a full server answered"
  fi
  release_the_worker
  for connection in "${waiting[@]}"; do
    expect "$(answer_from "$connection")" "200 hello"
  done
  stop
}

sheds_load_when_full() {
  fill_a_shedding_server
  expect "$(get /primes/10)" "503 busy"
  release_the_worker
  expect "$(answer_from "$queued")" "200 hello"
  expect "$(get /primes/10)" "200 4"
  stop
}

finishes_a_running_request_after_sigint() {
  start "$pool" "${patient[@]}" --threads 2
  hold_a_worker
  interrupt_and_see_it_refuse "200 hello"
  release_the_worker
  await_exit
}

finishes_a_queued_request_after_sigint() {
  fill_a_shedding_server
  interrupt_and_see_it_refuse "503 busy"
  release_the_worker
  expect "$(answer_from "$queued")" "200 hello"
  await_exit
}

# usage: expect_refusal MESSAGE ARGUMENT...
expect_refusal() {
  local output
  if output=$("$program" "${@:2}" 2>&1) || [[ $output != *"$1"* ]]; then
    fail "'${*:2}' gave '$output'"
  fi
}

refuses_bad_arguments() {
  expect_refusal --threads --port 0 --threads 0
  expect_refusal --capacity --port 0 --capacity -1
  expect_refusal --port --port 65536
  expect_refusal excludes --port 0 --classic --shed
  start "$pool"
  expect_refusal "cannot listen on port $port" --port "$port"
  stop
}

"$3"
