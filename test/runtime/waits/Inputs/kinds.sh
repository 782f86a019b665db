#!/bin/sh
# Runs the command on each kind of lock in kinds.cpp, and checks who is blamed.
status=0
while IFS='|' read -r kind called name; do
  rm -f ./*.footfall
  "$@" "$kind" </dev/null && footfall report --json --view locks |
    python3 "$(dirname "$0")/blame.py" "$called" "$name" || status=1
done <<END
mutex|mutex|variable:table
computing|mutex|variable:table
recursive|mutex|variable:again
timed|mutex|variable:patient
chain|mutex|variable:table
made|mutex|made_in:made
robust|mutex|made_in:made
inherit|mutex|made_in:made
heap|mutex|taken_in:withLock
stream|lock|taken_in:withStream
writer|reader-writer lock|variable:index_lock
writers|reader-writer lock|variable:index_lock
reader|reader-writer lock|variable:index_lock
nested|reader-writer lock|variable:index_lock
tried|reader-writer lock|variable:index_lock
timed-writer|reader-writer lock|variable:slow_index
once|once flag|variable:flags[]
critical|critical section|variable:(unnamed)
named|critical section|variable:first
omp-lock|OpenMP lock|variable:team_lock
END
exit $status
