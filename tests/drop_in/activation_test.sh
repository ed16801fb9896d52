#!/usr/bin/env bash
# activation_test.sh COMPILER [FLAG...]
# Checks what the drop-in adds to a file, by the file's standard and by the headers that it includes.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
compiler=("$@")

# compile "HEADER..." [FLAG...]: prints what the compiler says of a file that includes those headers of Thrust's.
compile() {
  local headers
  read -ra headers <<<"$1"
  printf '#include <thrust/%s.h>\n' "${headers[@]}" >"$work/file"
  "${compiler[@]}" "${@:2}" "$work/file" -o "$work/out" 2>&1
}

# The drop-in's algorithms that such a file reads.
algorithms_of() {
  compile "$1" -std=c++20 -M
  grep -oE 'thrust/detail/weft/(sort|scan|reduce|copy|find)\.hpp' "$work/out" | xargs -r basename -s .hpp | sort -u | xargs || true
}

expect() { [[ $1 == "$2" ]] || { echo "$3: expected '$2', and found '$1'" && exit 1; }; }

expect "$(algorithms_of "device_vector host_vector execution_policy")" "" "the vectors"
expect "$(algorithms_of "device_vector reduce")" "reduce" "a header that the vector has included before"
expect "$(algorithms_of "sort scan")" "scan sort" "two headers"

expect "$(compile "sort scan" -std=c++17 -c | grep -c -E '(pragma message|warning): .?weft: .*-std=c\+\+20')" 1 "messages under C++17"
expect "$(compile version -std=c++17 -c -DWEFT_THRUST_QUIET)" "" "messages once they are silenced"
