# soak DURATION [SEED]: run random programs for that long in all (90, 90s, 20m or 2h)

# The first two CPUs that this process may use, one to a line.
soak_cpus() {
  local range
  awk '/^Cpus_allowed_list/ { print $2 }' /proc/self/status | tr , '\n' | while read -r range; do
    seq "${range%-*}" "${range#*-}"
  done | sed -n 1,2p
}

soak_row() { printf '%-16s %4s %8s %10s %14s %14s\n' "$@"; }

run_soak() {
  local duration seed=${2:-$((RANDOM * 32768 + RANDOM))}
  duration=$(seconds_in "${1:-}")
  if [[ ! $seed =~ ^[1-9][0-9]{0,17}$ ]]; then
    say "the seed must be a positive number, not '$seed'"
    return 2
  fi
  need_build_tools "${bench_packages[@]}" "${test_packages[@]}" "${sanitizer_packages[@]}"

  # Name, preset, program, scale of the largest programs, and tenths of the time.
  local stages=(
    "plain-large release skua-stress-plain 18 4"
    "plain release skua-stress-plain 12 1"
    "stalls release skua-stress 11 2"
    "tsan-stalls tsan skua-stress 11 2"
    "asan-stalls asan skua-stress 11 1"
  )
  local stage name preset program scale tenths
  for stage in "${stages[@]}"; do
    read -r name preset program scale tenths <<<"$stage"
    configure "$preset" >/dev/null
    cmake --build "$root/build/$preset" --parallel "$jobs" --target "$program" >&2
  done

  local cpus count list share output status=0 seconds programs tasks parts sums=(0 0 0 0)
  mapfile -t cpus < <(soak_cpus)
  export TSAN_OPTIONS="halt_on_error=1 ${TSAN_OPTIONS:-}"
  say "soaking from seed $seed"
  soak_row build CPUs seconds programs tasks parts
  for stage in "${stages[@]}"; do
    read -r name preset program scale tenths <<<"$stage"
    share=$(((duration * tenths + 10 * ${#cpus[@]} - 1) / (10 * ${#cpus[@]})))
    list=""
    for ((count = 1; count <= ${#cpus[@]}; ++count)); do
      list+=${list:+,}${cpus[count - 1]}
      if ! output=$(taskset -c "$list" "$root/build/$preset/test/stress/$program" \
        --seed "$seed" --scale "$scale" --seconds "$share"); then
        say "$name FAILED. To replay it on the same CPUs, put this first: taskset -c $list"
        status=1
      fi
      read -r seconds _ programs _ tasks _ parts _ <<<"$output"
      soak_row "$name" "$count" "$seconds" "$programs" "$tasks" "$parts"
      sums=($((sums[0] + seconds)) $((sums[1] + programs)) $((sums[2] + tasks)) $((sums[3] + parts)))
      seed=$((seed + programs + 1))
    done
  done
  soak_row total "" "${sums[@]}"
  return "$status"
}
