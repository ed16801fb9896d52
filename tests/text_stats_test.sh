#!/usr/bin/env bash
# text_stats_test.sh PROGRAM: the sample, as a user meets it.
set -euo pipefail
program=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

expect() {
  local found
  found=$("$program" "$2")
  [[ ${found%%$'\n'*} == "$1" ]] || { echo "expected '$1' for $2, found: $found" && exit 1; }
}

refuses() {
  local message
  if message=$("$program" "$1" 2>&1); then echo "$1 was accepted" && exit 1; fi
  [[ $message == *"cannot read $1: $2"* ]] || { echo "unclear message: $message" && exit 1; }
}

: >"$work/empty"
expect "0 0 0 0" "$work/empty"
printf 'one two\r\n\n\tthree  four\0five' >"$work/an odd \$name"
expect "2 4 27 17" "$work/an odd \$name"
expect "300000 300000 1988895 6" <(seq 300000)
seq 30000 >"$work/numbers"
[[ $("$program" "$work/numbers") == *"launches: 1"$'\n'* ]]
refuses "$work/missing" "No such file"
refuses "$work" "Is a directory"
