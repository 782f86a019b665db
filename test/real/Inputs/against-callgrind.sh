#!/bin/sh
# against-callgrind.sh CLANG WRAPPER ARGUMENTS...
# Builds a program plainly and at both granularities, and compares its counts.
set -eu
plain=$1 wrapper=$2
shift 2

"$plain" -O2 "$@" -o plain
valgrind --quiet --tool=callgrind --demangle=no --compress-strings=no \
  --callgrind-out-file=callgrind.out ./plain >expected
for granularity in function block; do
  "$wrapper" -O2 --footfall-granularity=$granularity "$@" -o prog
  ./prog | cmp - expected
  footfall report --json >$granularity.json
done
python3 "$(dirname "$0")/compare_callgrind.py" callgrind.out plain function.json block.json
