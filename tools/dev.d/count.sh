# count [LOAD WORKERS]: count shared writes, probes and wakes on up to 256 simulated cores

# With a load and a number of workers, it lists the code that moves the most cache lines.
run_count() {
  if (($# != 0 && $# != 2)); then
    say "usage: tools/dev count [LOAD WORKERS]"
    exit 2
  fi
  need_build_tools "${test_packages[@]}"
  configure release >&2
  cmake --build "$root/build/release" --parallel "$jobs" --target skua-count >&2
  local program=$root/build/release/test/count/skua-count
  if (($# == 0)); then
    write_counts "$program"
  else
    "$program" code "$@" | name_code "$program"
  fi
}

write_counts() {
  local table=$root/build/release/counts.md page=$root/docs/scaling.md
  "$1" table | tee "$table"
  sed -i -e "/<!-- counts -->/r $table" \
    -e '/<!-- counts -->/,/<!-- end of counts -->/{/<!--/!d}' "$page"
  say "wrote the table to docs/scaling.md"
}

# Puts source lines, innermost first, in place of the address that starts a line.
name_code() {
  local first rest
  while read -r first rest; do
    if [[ $first == 0x* ]]; then
      echo "$rest: $(addr2line --inlines --exe "$1" "$first" |
        awk '!/\/c\+\+\// && ++n <= 4 { sub(/.*\//, "", $1); printf "%s ", $1 }')"
    else
      echo "$first $rest"
    fi
  done
}
