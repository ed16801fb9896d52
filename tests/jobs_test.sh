#!/usr/bin/env bash
# jobs_test.sh FOLDER BACKEND   runs the tpch, spmv and bfs samples in FOLDER as a user would.
set -euo pipefail
programs=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect STATUS TEXT PROGRAM ARGUMENT...
expect() {
  local status=0 output
  output=$("$programs/$3" "${@:4}" 2>&1) || status=$?
  [[ $status == "$1" && $output == *"$2"* ]] && return
  echo "${*:3}: expected status $1 and '$2', got $status and: $output"
  exit 1
}

# matrix TEXT   saves it, with its escapes expanded, as the file m
matrix() { printf '%b' "$1" > "$work/m"; }
m=$work/m

expect 0 "a plain loop agrees" tpch 100003
expect 0 "revenue 0.00" tpch 0
expect 0 "a plain loop agrees" tpch 1001
expect 1 "ROWS must be a whole number" tpch 1e6
expect 0 "a plain loop agrees" spmv
expect 0 "a plain loop agrees" bfs

# 1.5 * 2 - 2 * 1 + 4 * 3, from entries out of order
for text in \
  '%%MatrixMarket matrix coordinate real general\n% a comment\n4 3 3\n4 3 4\n1 2 1.5\n1 1 -2e0\n' \
  '\xEF\xBB\xBF%%MATRIXMARKET Matrix Coordinate Real General\r\n\r\n  4\t3\t3\r\n4,3,+4\r\n\r\n1;2;1.5\r\n1 1 -2E0'; do
  matrix "$text"
  expect 0 "add up to 13" spmv "$m"
done
expect 1 "square" bfs "$m"

matrix '%%MatrixMarket matrix coordinate integer skew-symmetric\n2 2 1\n2 1 5\n'
expect 0 "add up to -5" spmv "$m"
matrix '%%MatrixMarket matrix coordinate pattern general\n0 0 0\n'
expect 0 "add up to 0" spmv "$m"
matrix '%%MatrixMarket matrix coordinate pattern symmetric\n5 5 3\n2 1\n3 2\n5 5\n'
expect 0 "3 reached in 3 levels" bfs "$m"
# One wait a level, and two before the first.
[[ $2 == cpu ]] || expect 0 "waited 5 times" bfs "$m"
expect 0 "3 reached in 2 levels" bfs "$m" 2
expect 0 "1 reached in 1 levels" bfs "$m" 4
expect 1 "START must be a whole number from 1 to 5" bfs "$m" 6

refused() {
  matrix "$2"
  expect 1 "$1" spmv "$m"
}
real='%%MatrixMarket matrix coordinate real general\n'
refused "line 1: a Matrix Market file" "My matrix\n${real}1 1 0\n"
refused "starts with a header" ''
refused "uncompressed ASCII text" '\x1f\x8b\x08\x00'
refused "not 'complex'" '%%MatrixMarket matrix coordinate complex general\n'
refused "not 'array'" '%%MatrixMarket matrix array real general\n'
refused "line 3: the entry is outside" "${real}2 2 1\n0 1 1\n"
refused "line 3: 4 fields" "${real}2 2 1\n1 1 1,5\n"
refused "'x' is not a value" "${real}2 2 1\n1 1 x\n"
refused "ends after 1 of its 4000000000 entries" "${real}2 2 4000000000\n1 1 1\n"
refused "more entries than the 1 announced" "${real}2 2 1\n1 1 1\n2 2 1\n"
expect 1 "cannot read" spmv "$work/none"
expect 1 "cannot read" bfs "$work"
