#!/bin/sh
# same.sh MERGED INPUT...: every kind of report on the one equals that on the others.
set -eu
merged=$1
shift
for command in "report --json --view tree --durations" "report --view threads" \
  "function größe" "replay --json" "export --format callgrind -o -"; do
  # shellcheck disable=SC2086 # The command is meant to be split.
  footfall $command "$@" >expected 2>&1
  # shellcheck disable=SC2086
  footfall $command "$merged" >actual 2>&1
  diff expected actual
done
