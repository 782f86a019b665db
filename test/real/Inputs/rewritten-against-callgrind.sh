#!/bin/sh
# rewritten-against-callgrind.sh COMPILER ARGUMENTS...
# Builds a program plainly, rewrites it at both granularities, and compares its
# calls and its cycles.
set -eu
here=$(dirname "$0")

"$@" -o plain
valgrind --quiet --tool=callgrind --demangle=no --compress-strings=no \
  --compress-pos=no --dump-instr=yes --dump-line=no --skip-plt=no \
  --callgrind-out-file=callgrind.out ./plain >expected
for granularity in function block; do
  footfall instrument --quiet plain -o prog --granularity $granularity 2>&1 | cmp - /dev/null
  ./prog | cmp - expected
  footfall report --json >$granularity.json
  rm ./*.footfall
done
python3 "$here/compare_callgrind.py" callgrind.out plain function.json block.json
python3 "$here/compare_cycles.py" callgrind.out plain block.json
