#!/usr/bin/env bash
# install_test.sh BUILD_FOLDER [CMAKE_OPTION...]: installs weft, then builds and runs a project that finds it.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "$1" --prefix "$work/prefix" >/dev/null
cmake -S "$here/consumer" -B "$work/build" -G Ninja "-DCMAKE_PREFIX_PATH=$work/prefix" "-DTOUR_SOURCE=$here/../samples/tour.cpp" "${@:2}"
cmake --build "$work/build"
diff <("$work/build/tour") - <<END
running totals of the odd prices: 5 8 17 24
largest drawdown: 7
END
[[ $("$work/build/for_thrust") == "6 on weft" ]]
# Without CMake, the drop-in's folder is the only one that a compiler needs.
"${CXX:-c++}" -std=c++20 -E -I "$work/prefix/include/weft/drop_in" "$here/consumer/for_thrust.cpp" >/dev/null
